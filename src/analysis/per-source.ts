import { memoize } from '../model/memo';
import { Setup, Source } from '../model/setup';

export const allSources = memoize((setup: Setup): readonly Source[] => setup.applications.flatMap(({ sources }) => sources));

/** Computes once per source and set-up. One Application can belong to several set-ups. */
export function perSource<V>(compute: (source: Source, setup: Setup) => V): (source: Source, setup: Setup) => V {
  const inSetup = memoize((setup: Setup) => memoize((source: Source) => compute(source, setup)));
  return (source, setup) => inSetup(setup)(source);
}

/** Computes once per object and text, such as a checkout and a directory that many Applications share. */
export function perKey<K extends object, V>(compute: (owner: K, key: string) => V): (owner: K, key: string) => V {
  const knownOf = memoize((_owner: K) => new Map<string, V>());
  return (owner, key) => {
    const known = knownOf(owner);
    if (!known.has(key)) known.set(key, compute(owner, key));
    return known.get(key) as V;
  };
}
