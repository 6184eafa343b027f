import { existsSync, statSync } from 'node:fs';
import { diskTree } from './disk-tree';
import { InputError } from './input-error';
import { FileTree } from '../argocd/file-tree';
import { groupBy } from '../model/collections';
import { Field } from '../model/field';

export function openCheckout(directory: string): FileTree {
  if (!existsSync(directory) || !statSync(directory).isDirectory()) throw new InputError(`The checkout ${directory} is not a directory.`);
  return diskTree(directory);
}

/** Gives each source the copy of its repository that the user supplied. */
export class Checkouts {
  private readonly trees = new Map<string, FileTree>();
  private readonly urls: ReadonlySet<string | undefined>;

  /** `repo` is one checkout for all of `sources`, which may point into several repositories. */
  constructor(private readonly repo: FileTree | undefined, sources: () => readonly Field[]) {
    this.urls = new Set(repo ? urlsOf(repo, sources().filter(isFromGit)) : []);
  }

  public of(source: Field, directory?: string): FileTree | undefined {
    if (directory === undefined) return this.repo && isFromGit(source) && this.urls.has(source.get('repoURL').text) ? this.repo : undefined;
    if (!this.trees.has(directory)) this.trees.set(directory, openCheckout(directory));
    return this.trees.get(directory);
  }
}

function isFromGit(source: Field): boolean {
  return !source.get('chart').text && !source.get('repoURL').text?.startsWith('oci://');
}

/** The owner and name, which HTTPS and SSH addresses of one repository share. */
function repositoryOf(url: string = ''): string {
  return url.toLowerCase().replace(/(\.git)?\/?$/, '').split(/[/:]/).slice(-2).join('/');
}

/** The addresses that mean this checkout: its remotes, or failing those, the ones whose paths it has. */
function urlsOf(repo: FileTree, sources: readonly Field[]): (string | undefined)[] {
  const remotes = Array.from((repo.read('.git/config') ?? '').matchAll(/^\s*url\s*=\s*(\S+)/gm), ([, url]) => repositoryOf(url));
  const byUrl = [...groupBy(sources, (source) => source.get('repoURL').text)];
  const repositories = groupBy(byUrl, ([url]) => repositoryOf(url));
  const hasPath = (source: Field): boolean => /[^./]/.test(source.get('path').text ?? '') && repo.kindOf(source.get('path').text!) === 'directory';

  let chosen = [...repositories].filter(([repository]) => remotes.includes(repository));
  if (chosen.length === 0) chosen = [...repositories].filter(([, groups]) => groups.some(([, group]) => group.some(hasPath)));
  if (chosen.length === 0 && repositories.size === 1 && remotes.length === 0) chosen = [...repositories];
  return chosen.flatMap(([, groups]) => groups.map(([url]) => url));
}
