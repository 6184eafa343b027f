import { posix } from 'path';
import { FileTree } from './file-tree';

/** Joins and cleans paths of a FileTree. The root is `.`; a result that starts with `..` lies outside the tree. */
export function joinPaths(...parts: string[]): string {
  return posix.join('.', ...parts).replace(/\/$/, '');
}

export function leavesTree(path: string): boolean {
  return path === '..' || path.startsWith('../');
}

/** Whether a clean path is a clean directory or lies below it. */
export function isWithin(path: string, directory: string): boolean {
  return directory === '.' ? !leavesTree(path) : path === directory || path.startsWith(`${directory}/`);
}

export function childPath(directory: string, name: string): string {
  return directory === '.' ? name : `${directory}/${name}`;
}

/** Whether there is an entry, be it only a symbolic link to nothing. */
export function hasEntry(tree: FileTree, path: string): boolean {
  return tree.kindOf(path) !== undefined || tree.linkTarget(path) !== undefined;
}

export function isRealDirectory(tree: FileTree, path: string): boolean {
  return tree.kindOf(path) === 'directory' && tree.linkTarget(path) === undefined;
}

/** Every entry below a directory, parents first. Symbolic links are listed and not followed. */
export function* walk(tree: FileTree, directory: string, enter: (path: string) => boolean = () => true): Generator<string> {
  for (const name of tree.list(directory)) {
    const path = childPath(directory, name);
    yield path;
    if (isRealDirectory(tree, path) && enter(path)) yield* walk(tree, path, enter);
  }
}

/** The part of a tree below `root`, less the entries that `hides` names and everything in them. */
export function subtree(tree: FileTree, root: string, hides: (path: string) => boolean): FileTree {
  const isVisible = (path: string): boolean => path === '.' || (!hides(path) && isVisible(posix.dirname(path)));
  const visible = <T>(read: (path: string) => T, otherwise: T) => (path: string): T => {
    const clean = joinPaths(path);
    return !leavesTree(clean) && isVisible(clean) ? read(joinPaths(root, clean)) : otherwise;
  };
  const list = visible((path) => tree.list(path), []);
  return {
    kindOf: visible((path) => tree.kindOf(path), undefined),
    list: (path) => list(path).filter((name) => !hides(joinPaths(path, name))),
    read: visible((path) => tree.read(path), undefined),
    isExecutable: visible((path) => tree.isExecutable(path), false),
    linkTarget: visible((path) => tree.linkTarget(path), undefined),
  };
}
