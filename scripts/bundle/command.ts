// Replaces the compiled bin with a launcher, one bundle and its bytecode.
// Loading and compiling some 400 modules one by one takes longer than checking an ordinary set-up.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { buildSync, Metafile } from 'esbuild';
import { BUNDLE, BYTECODE, compileBundle } from './bundle';

const ROOT = path.join(__dirname, '../..');
const OUT = path.join(ROOT, 'lib/cli');
const OPTIONS = { absWorkingDir: ROOT, bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' } as const;

function licencesOf({ inputs }: Metafile): string {
  const packages = new Set(Object.keys(inputs).flatMap((file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)|^vendor\/(\w+)/.exec(file)?.slice(1).filter(Boolean) ?? []));
  return [...packages].sort().map((name) => {
    const dir = path.join(ROOT, 'node_modules', name);
    const file = fs.readdirSync(dir).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} is in the bundle, but has no licence file`);
    return `${name}\n\n${fs.readFileSync(path.join(dir, file), 'utf8').trim()}\n`;
  }).join(`\n${'-'.repeat(80)}\n\n`);
}

const { outputFiles: [bundle], metafile } = buildSync({
  ...OPTIONS,
  entryPoints: ['src/cli/main.ts'],
  // The build that the library loads. On Node.js 20 the ES module parses far more slowly when it is called many times.
  alias: { 'js-yaml': require.resolve('js-yaml') },
  minifyWhitespace: true,
  legalComments: 'none',
  metafile: true,
  write: false,
});
fs.mkdirSync(OUT, { recursive: true });
for (const stale of fs.readdirSync(OUT).filter((file) => file.startsWith('bundle.'))) fs.rmSync(path.join(OUT, stale));
// esbuild escapes such characters except in regular expressions. A single one makes the file several times slower to read.
const code = bundle.text.replace(/^#!.*/, '').replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
fs.writeFileSync(path.join(OUT, BUNDLE), `// The licences of the packages in this file are in bundle.LICENSES.txt.\n(function (require, __dirname) {${code}\n})`);
fs.writeFileSync(path.join(OUT, 'bundle.LICENSES.txt'), licencesOf(metafile));

// V8 compiles a function when it is first called, unless told otherwise. It accepts bytecode only under the flags it was saved with.
setFlagsFromString('--no-lazy');
const script = compileBundle(OUT);
setFlagsFromString('--lazy');
fs.writeFileSync(path.join(OUT, BYTECODE), script.createCachedData());

buildSync({ ...OPTIONS, entryPoints: ['scripts/bundle/launcher.ts'], outfile: path.join(OUT, 'main.js') });
