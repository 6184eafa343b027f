// Replaces the modules that jsii compiled with one file. Loading some 400 of them one by one slows every synth.
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import * as path from 'node:path';
import { buildSync } from 'esbuild';

const ROOT = path.join(__dirname, '../..');
const LIB = path.join(ROOT, 'lib');
const INDEX = path.join(LIB, 'index.js');

const { outputFiles: [bundle] } = buildSync({
  // Node.js offers an ES module only the names that it can see without running the file.
  stdin: { contents: `export { ${Object.keys(createRequire(INDEX)(INDEX)).join(', ')} } from './index.js';`, resolveDir: LIB },
  absWorkingDir: ROOT,
  bundle: true,
  // Errors about props name the classes.
  keepNames: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
  write: false,
});
for (const file of fs.readdirSync(LIB, { recursive: true, encoding: 'utf8' })) if (file.endsWith('.js')) fs.rmSync(path.join(LIB, file));
fs.writeFileSync(INDEX, `// This file holds a copy of unbash, whose licence is in cli/bundle.LICENSES.txt.\n${bundle.text}`);
