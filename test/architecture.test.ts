import * as fs from 'node:fs';
import * as path from 'node:path';
import * as ts from 'typescript';

const SOURCE = path.join(__dirname, '../src');

// The table in docs/architecture.md, from the top.
const LAYERS = [
  ['index.ts', 'application', 'install', 'plugin', 'steps', 'tools', 'credentials', 'sidecar', 'synth', 'props', 'testing'],
  ['cli'],
  ['explain', 'render'],
  ['engine'],
  ['rules', 'readers'],
  ['analysis'],
  ['shell', 'yaml', 'model'],
  ['argocd'],
];

const folderOf = (file: string) => file.split(path.sep)[0];
const layerOf = (file: string) => LAYERS.findIndex((folders) => folders.includes(folderOf(file)));

const FILES = fs.readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
const IMPORTS = FILES.flatMap((from) => ts.preProcessFile(fs.readFileSync(path.join(SOURCE, from), 'utf8'), true, true).importedFiles
  .map(({ fileName }) => ({ from, to: fileName.startsWith('.') ? path.join(path.dirname(from), fileName) : fileName })));

test('every folder has a layer', () => {
  expect(FILES.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test('imports never run upwards', () => {
  expect(IMPORTS.filter(({ from, to }) => layerOf(to) >= 0 && layerOf(to) < layerOf(from))).toEqual([]);
});

test('only the constructs import cdk8s', () => {
  expect(IMPORTS.filter(({ from, to }) => /^(cdk8s|constructs)/.test(to) && layerOf(from) > 0)).toEqual([]);
});

test('steps and install forms know nothing of each other', () => {
  expect(IMPORTS.filter(({ from, to }) => [folderOf(from), folderOf(to)].sort().join() === 'install,steps')).toEqual([]);
});

test('a family of rules keeps its files to itself', () => {
  const familyOf = (file: string) => /^rules\/(\w+)\//.exec(file.split(path.sep).join('/'))?.[1];
  expect(IMPORTS.filter(({ from, to }) => familyOf(to) !== undefined && familyOf(to) !== familyOf(from))).toEqual([]);
});
