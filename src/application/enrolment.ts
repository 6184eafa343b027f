import { ApiObject } from 'cdk8s';
import { checkoutsOf } from './manifest';
import { ApplicationOptions, PlacementOptions } from './options';
import { ArgoVersion, FEATURES } from '../argocd/version';
import { pluginFacts } from '../plugin/plugin';
import { UsageError } from '../props/check';
import { Json } from '../sidecar/kubernetes';
import { Affinity, DEFAULT_NAMESPACE } from '../synth/instance';
import { applicationFacts } from '../synth/snapshot';
import { Synthesis } from '../synth/synthesis';

/** Ties an Application or ApplicationSet to its Argo CD instance, which may only be declared later. */
export class Enrolment {
  private readonly synthesis: Synthesis;
  private readonly affinity: Affinity;
  private readonly streamOnly: boolean;

  constructor(private readonly object: ApiObject, where: string, options: ApplicationOptions, placement: PlacementOptions) {
    this.synthesis = Synthesis.of(object);
    this.affinity = {
      construct: object,
      chosen: placement.repoServer?._instance,
      running: pluginFacts.get(options.plugin)!.instances,
      namespace: object.metadata.namespace,
    };
    if (Synthesis.of(options.plugin) !== this.synthesis) {
      throw new UsageError(where, `plugin "${options.plugin.pluginName}" belongs to another cdk8s app. Share it through a PluginContract.`);
    }
    this.streamOnly = options.streamOnly !== undefined;
    if (this.streamOnly) this.synthesis.addWish('streamOnly', this.affinity);
    applicationFacts.set(object, { affinity: this.affinity, checkouts: checkoutsOf(where, options) });
  }

  /** The oldest, if the object is for several instances. Undefined when the app has none. */
  public get version(): ArgoVersion | undefined {
    let oldest: ArgoVersion | undefined;
    for (const { version } of this.synthesis.instancesFor(this.affinity)) {
      if (!oldest || !version.atLeast(`${oldest.major}.${oldest.minor}.${oldest.patch ?? 0}`)) oldest = version;
    }
    return oldest;
  }

  public manageArgocd(): void {
    this.synthesis.addWish('selfManaged', this.affinity);
  }

  /** Fits the serialized object to its instance. Argo CD looks for Applications in its own namespace. */
  public settle(json: Json): Json {
    // The annotation alone is valid on older releases, so no rule on the manifest could tell that streaming was meant.
    if (this.streamOnly && this.version?.has('streamGeneratePaths') === false) {
      throw new UsageError(this.object.node.path, `streamOnly needs Argo CD ${FEATURES.streamGeneratePaths}; ${this.version} always sends the whole repository. Remove it, or upgrade.`);
    }
    const metadata = json.metadata as Json | undefined;
    if (metadata && this.object.metadata.namespace === undefined) {
      metadata.namespace ??= this.synthesis.instancesFor(this.affinity)[0]?.namespace ?? DEFAULT_NAMESPACE;
    }
    return json;
  }
}
