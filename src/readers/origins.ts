import { posix } from 'node:path';
import { Field } from '../model/field';

export function directoryOf(field: Field): string {
  return posix.dirname(field.document.origin);
}

export function fileNameOf(field: Field): string {
  return posix.basename(field.document.origin);
}

/** A path that is written relative to the file of `from`. */
export function resolveFrom(from: Field, path: string): string {
  return posix.isAbsolute(path) ? path : posix.join(directoryOf(from), path);
}

/** How many leading segments two origins share. */
export function nearness(first: string, second: string): number {
  const [a, b] = [first.split('/'), second.split('/')];
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return shared;
}

/** The candidates with the highest score. */
export function best<T>(candidates: readonly T[], score: (candidate: T) => number): T[] {
  const scores = candidates.map(score);
  const highest = Math.max(...scores);
  return candidates.filter((_, index) => scores[index] === highest);
}

export function groupBy<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
