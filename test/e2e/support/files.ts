import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

export interface SpecialFile {
  readonly type: 'executable' | 'symlink';
  /** The file's content, or the link's target. */
  readonly content: string | Buffer;
}

export type FileContent = string | Buffer | SpecialFile;

/** A file tree, by path. */
export type Files = Readonly<Record<string, FileContent>>;

export const executable = (content: string | Buffer): SpecialFile => ({ type: 'executable', content });
export const symlink = (target: string): SpecialFile => ({ type: 'symlink', content: target });

export function describeFile(file: FileContent): { type: SpecialFile['type'] | 'plain'; content: string | Buffer } {
  return typeof file === 'string' || Buffer.isBuffer(file) ? { type: 'plain', content: file } : file;
}

/** Writes the files under `dir`, and returns `dir`. */
export function writeFiles(dir: string, files: Files): string {
  for (const [name, file] of Object.entries(files)) {
    const target = path.join(dir, name);
    const { type, content } = describeFile(file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.rmSync(target, { force: true });
    if (type === 'symlink') fs.symlinkSync(content, target);
    else fs.writeFileSync(target, content, { mode: type === 'executable' ? 0o755 : 0o644 });
  }
  return dir;
}

/** A new folder with these files. `scripts/run-e2e.sh` removes it when the run ends. */
export function tempDir(files: Files = {}): string {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'e2e-')));
  fs.chmodSync(dir, 0o755);
  return writeFiles(dir, files);
}

export const isWithin = (file: string, dir: string) => file === dir || file.startsWith(`${dir}/`);
