import { quoted, written } from './wording';
import { containersOf } from '../../analysis/containers';
import { hasPlaceholder } from '../../analysis/pod/paths';
import { keysOf, sourcesOf, VolumeSource } from '../../analysis/pod/volumes';
import { Container } from '../../model/container';
import { Field } from '../../model/field';
import { Setup } from '../../model/setup';
import { Fault, Rule } from '../rule';

const STUCK = 'so the repo-server pod never starts';

/** A use of a ConfigMap or Secret, with the keys that it asks for by name. */
interface Use extends VolumeSource {
  readonly keys: readonly Field[];
}

export const configSourceMissing: Rule = {
  id: 'config-source-missing',
  severity: 'error',
  summary: 'A volume or variable needs a ConfigMap or Secret that is in another namespace, or a key that it lacks.',
  why: 'The kubelet waits for it for ever, and the new repo-server pod never starts.',
  fix: 'Put the object in Argo CD\'s namespace, and name keys that it has.',

  checkSetup(setup, report) {
    const containers = containersOf(setup).filter(({ role }) => role === 'sidecar' || role === 'init');
    const volumes = new Set(containers.flatMap(({ mounts }) => mounts.flatMap(({ volume }) => volume ?? [])));
    const mounted = [...volumes].flatMap(sourcesOf).map((source) => ({ ...source, keys: source.field.get('items').items().map((item) => item.get('key')) }));
    for (const use of [...mounted, ...containers.flatMap(variableUses)]) {
      if (use.field.get('optional').flag || use.field.document.assumed) continue;
      for (const fault of faultsOf(use, setup)) report.fault(fault);
    }
  },
};

function variableUses({ field: container }: Container): Use[] {
  const holders = [...container.get('envFrom').items(), ...container.get('env').items().map((entry) => entry.get('valueFrom'))];
  return holders.flatMap((holder) => holder.entries()).filter(([key]) => /^(configMap|secret)(Key)?Ref$/.test(key)).map(([key, field]) => (
    { kind: key.startsWith('secret') ? 'Secret' : 'ConfigMap', field, name: field.get('name'), keys: [field.get('key')] }
  ));
}

function faultsOf({ kind, name, keys }: Use, setup: Setup): Fault[] {
  const object = setup.objects.find(kind, name.text ?? '');
  if (object) {
    const present = [...keysOf(object).keys()];
    // Argo CD and secret operators add keys to a Secret after it is applied.
    if (present.length === 0 || present.some(hasPlaceholder) || name.text === 'argocd-secret') return [];
    return keys.filter(({ text }) => text && !present.includes(text) && !hasPlaceholder(text)).map((key) => ({
      at: written(setup, key),
      message: `${kind} "${name.text}" has no key "${key.text}", ${STUCK}.`,
      fix: `Add the key, or use one that it has: ${quoted(present)}.`,
      related: [object],
    }));
  }
  const namesake = setup.objects.ofKind(kind).find((candidate) => candidate.get('metadata', 'name').text === name.text);
  const namespace = namesake?.get('metadata', 'namespace');
  if (!namespace?.text || !setup.namespace || hasPlaceholder(namespace.text + setup.namespace)) return [];
  return [{
    at: namespace,
    message: `${kind} "${name.text}" is in namespace "${namespace.text}", but a pod can use only those of its own, "${setup.namespace}", ${STUCK}.`,
    fix: `Put the ${kind} in namespace "${setup.namespace}".`,
    // A Secret of that name may well be made in Argo CD's namespace by other means.
    severity: kind === 'Secret' ? 'warning' : 'error',
    related: [name],
  }];
}
