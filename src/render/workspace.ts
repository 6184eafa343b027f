import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { FileTree } from '../argocd/file-tree';
import { linkLeavesTree } from '../argocd/streaming';
import { walk } from '../argocd/tree-paths';
import { InputError } from '../readers/input-error';

/** A throwaway stand-in for a sidecar's file system. */
export class Workspace {
  /** Runs `use` in a new workspace, and removes it however that ends. */
  public static async with<T>(use: (workspace: Workspace) => Promise<T>): Promise<T> {
    const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'cdk8s-argocd-cmp-')));
    try {
      return await use(new Workspace(root));
    } finally {
      remove(root);
    }
  }

  /** The top of the streamed files, laid out as in a sidecar. */
  public readonly repository: string;
  /** For HOME and TMPDIR. */
  public readonly scratch: string;
  /** For the sidecar's mounted files. */
  public readonly mounts: string;

  private constructor(root: string) {
    this.repository = path.join(root, '_cmp_server', 'repository');
    this.scratch = path.join(root, 'tmp');
    this.mounts = path.join(root, 'mounts');
    for (const directory of [this.repository, this.scratch, this.mounts]) fs.mkdirSync(directory, { recursive: true });
  }

  /** Copies the entries of `streamed` from the directory that it is a view of, with the modes that Argo CD gives them. */
  public receive(streamed: FileTree, from: string, keepsExecutableBit: boolean): void {
    for (const entry of walk(streamed, '.')) {
      const destination = path.join(this.repository, entry);
      const target = streamed.linkTarget(entry);
      if (target !== undefined) {
        if (linkLeavesTree(entry, target)) throw new InputError(`The link ${entry} points to ${target}, outside the streamed files. Argo CD refuses it.`);
        fs.symlinkSync(target, destination);
      } else if (streamed.kindOf(entry) === 'directory') {
        fs.mkdirSync(destination);
      } else if (streamed.kindOf(entry) === 'file') {
        fs.copyFileSync(path.join(from, entry), destination, fs.constants.COPYFILE_FICLONE);
        fs.chmodSync(destination, keepsExecutableBit && streamed.isExecutable(entry) ? 0o755 : 0o644);
      }
    }
  }
}

function remove(directory: string): void {
  try {
    fs.rmSync(directory, { recursive: true, force: true });
  } catch {
    // Some tools, such as Go, leave read-only directories.
    makeWritable(directory);
    fs.rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}

function makeWritable(directory: string): void {
  fs.chmodSync(directory, 0o700);
  for (const entry of fs.readdirSync(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(path.join(directory, entry.name));
  }
}
