import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

export const BUNDLE = 'bundle.js';

/** Bytecode fits only the Node.js that made it. Any other finds no file of this name, and compiles the bundle itself. */
export const BYTECODE = `bundle.${process.version}-${process.platform}-${process.arch}.bin`;

/** The script's value is a function of `require` and `__dirname` that runs the command. */
export function compileBundle(dir: string, cachedData?: Buffer): Script {
  const filename = join(dir, BUNDLE);
  return new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
}
