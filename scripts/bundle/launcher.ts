#!/usr/bin/env node
// Becomes lib/cli/main.js.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { BYTECODE, compileBundle } from './bundle';

const bytecode = join(__dirname, BYTECODE);
const script = compileBundle(__dirname, existsSync(bytecode) ? readFileSync(bytecode) : undefined);
// A run is too short to repay deep inlining: with less, a large check is a quarter faster. Set any earlier, it voids the bytecode.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
script.runInThisContext()(require, __dirname);
