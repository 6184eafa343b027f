#!/usr/bin/env node
// Becomes lib/cli/main.js.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BYTECODE, compileBundle } from './bundle';

const bytecode = join(__dirname, BYTECODE);
compileBundle(__dirname, existsSync(bytecode) ? readFileSync(bytecode) : undefined).runInThisContext()(require, __dirname);
