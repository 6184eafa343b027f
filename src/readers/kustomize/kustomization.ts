import { posix } from 'node:path';
import { Field, isRecord } from '../../model/field';
import { kindOf } from '../entry';
import { resolveFrom } from '../origins';
import { Pool } from '../pool';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Flux has a kind of the same name, in another group. */
export function isKustomization(root: Field): boolean {
  const apiVersion = isRecord(root.value) ? root.value.apiVersion : '';
  if (typeof apiVersion === 'string') return apiVersion.startsWith('kustomize.config.k8s.io/');
  return kindOf(root) === 'Kustomization' || (!root.parent && KUSTOMIZATION_FILES.includes(posix.basename(root.document.origin)));
}

export function kustomizationIn(directory: string, pool: Pool): Field | undefined {
  if (/\.(ya?ml|json)$/.test(directory)) return undefined;
  for (const name of KUSTOMIZATION_FILES) {
    const root = pool.peek(posix.join(directory, name))?.[0];
    if (root) return root;
  }
  return undefined;
}

export function includesOf(kustomization: Field, ...keys: string[]): Field[] {
  return keys.flatMap((key) => kustomization.get(key).items()).filter((reference) => reference.text);
}

/** Those that no other includes. Each is built by itself, which keeps overlays apart. */
export function outermostKustomizations(pool: Pool): Field[] {
  const all = pool.unclaimed().filter(isKustomization);
  const included = new Set(all.flatMap((root) => includesOf(root, 'resources', 'bases', 'components'))
    .map((reference) => kustomizationIn(resolveFrom(reference, reference.text!), pool)));
  return all.filter((root) => !included.has(root));
}
