import { isNamedBy, programsOf, ProgramUse } from './lookup';
import { Subject } from './subjects';
import { sourcesOf } from '../../../analysis/choice';
import { specOf } from '../../../analysis/source-spec';
import { FileTree } from '../../../argocd/file-tree';
import { joinPaths, leavesTree } from '../../../argocd/tree-paths';
import { Setup, Source } from '../../../model/setup';

/** Where one source's checkout would have a script. */
export interface Committed {
  readonly source: Source;
  readonly tree: FileTree;
  readonly path: string;
}

/** What a plugin's command runs from the repository, less what it has just written itself. */
export function repositoryScriptsOf(subject: Subject): ProgramUse[] {
  return programsOf(subject).filter((use) => use.kind === 'relative' && !isNamedBy(use, /^(cp|mv|ln|install|curl|wget|tee|go)$/));
}

export function committedCopiesOf(use: ProgramUse, { plugin }: Subject, setup: Setup): Committed[] {
  return (plugin ? sourcesOf(plugin, setup) : []).flatMap((source) => {
    const { files } = specOf(source, setup);
    const path = files && joinPaths(files.directory, use.path);
    return files && path && !leavesTree(path) ? [{ source, tree: files.tree, path }] : [];
  });
}
