import { ApplicationOptions } from './options';
import { ArgoVersion } from '../argocd/version';
import { pluginFacts } from '../plugin/plugin';
import { SidecarPlugin } from '../plugin/sidecar-plugin';
import { UsageError } from '../props/check';
import { Json } from '../sidecar/kubernetes';
import { protectionOptions } from '../synth/self-managed';

/** Refuses each option that would let Argo CD delete itself. */
export function refuseUnguarded(where: string, options: ApplicationOptions): void {
  const { automated, syncOptions = [] } = options.syncPolicy ?? {};
  const plugins = [options.plugin, ...(options.additionalSources ?? []).flatMap((source) => source.plugin ?? [])];
  const unguarded = [
    ...(options.finalizer ? ['finalizer'] : []),
    ...(automated?.prune ? ['syncPolicy.automated.prune'] : []),
    ...(automated?.allowEmpty ? ['syncPolicy.automated.allowEmpty'] : []),
    ...syncOptions.filter((option) => /^(Prune|Delete)=(?!false$|confirm$)/.test(option)).map((option) => `the sync option ${option}`),
    ...plugins.filter((plugin) => pluginFacts.get(plugin)!.declaration.allowEmpty).map((plugin) => `allowEmpty on plugin "${plugin.pluginName}"`),
  ];
  if (unguarded.length) throw new UsageError(where, `selfManaged is set, but ${unguarded.join(' and ')} could delete Argo CD itself. Remove it.`);
  const renamed = plugins.find((plugin) => plugin instanceof SidecarPlugin && plugin._sidecar.stableName !== plugin.pluginName);
  if (renamed) {
    throw new UsageError(where, `selfManaged is set, but ${renamed.node.path} has invalidateCacheOnChange. After a change, this Application would name `
      + 'a plugin that only its own next sync installs. Remove that option, or give Argo CD a plugin of its own.');
  }
}

export function withProtection(spec: Json, version: ArgoVersion | undefined): Json {
  const policy = spec.syncPolicy as { syncOptions?: string[] } | undefined;
  const own = policy?.syncOptions ?? [];
  const nameOf = (option: string): string => option.split('=')[0];
  // With PruneLast, a sync whose other resources do not come up healthy never reaches the prune.
  const added = ['PruneLast=true', ...protectionOptions(version)].filter((option) => !own.map(nameOf).includes(nameOf(option)));
  return { ...spec, syncPolicy: { ...policy, syncOptions: [...own, ...added] } };
}
