import { memoize } from '../model/memo';
import { Setup, Source } from '../model/setup';

export const allSources = memoize((setup: Setup): readonly Source[] => setup.applications.flatMap(({ sources }) => sources));

/** Computes once per source and set-up. One Application can belong to several set-ups. */
export function perSource<V>(compute: (source: Source, setup: Setup) => V): (source: Source, setup: Setup) => V {
  const known = perKey((setup: Setup, source: Source) => compute(source, setup));
  return (source, setup) => known(setup, source);
}

/** Computes once per object and key, such as a checkout and a directory that many Applications share. */
export function perKey<O extends object, V, K = string>(compute: (owner: O, key: K) => V): (owner: O, key: K) => V {
  const byOwner = new WeakMap<O, Map<K, V>>();
  // Every rule calls this for every source, so a hit takes just two look-ups.
  return (owner, key) => {
    let known = byOwner.get(owner);
    if (!known) byOwner.set(owner, known = new Map());
    const hit = known.get(key);
    if (hit !== undefined || known.has(key)) return hit as V;
    const value = compute(owner, key);
    known.set(key, value);
    return value;
  };
}
