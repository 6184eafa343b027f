import { configMap, runSteps } from './run-steps';
import { Step } from '../../src/steps/step';
import { parseManifests } from '../e2e/support/manifests';

const files = {
  'b.yml': configMap('b').trimEnd(),
  'a=x y.yaml': `\uFEFF${configMap('a')}`,
  'c.json': JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' } }),
  'empty.yaml': '',
  'values.yaml': 'replicas: 1\n',
  'skipped.yaml': `${configMap('skipped')}# +argocd:skip-file-rendering\n`,
  'notes.txt': configMap('notes'),
  'sub/d.yaml': configMap('d'),
  'tests/deep/e.yaml': configMap('e'),
  '.git/f.yaml': configMap('f'),
};
const names = (step: Step) => parseManifests(runSteps([step], { files }).stdout).map(({ metadata }) => metadata.name);

test('prints the manifests of one directory as separate documents, in order', () => {
  expect(names(Step.directory())).toEqual(['a', 'b', 'c']);
});

test('recurses and excludes', () => {
  expect(names(Step.directory({ recurse: true, exclude: ['tests/*', '*.json'] }))).toEqual(['a', 'b', 'd']);
});

test('fails on Jsonnet instead of leaving it out', () => {
  const result = runSteps([Step.directory()], { files: { ...files, 'z.jsonnet': '{}' } });
  expect(result.stderr).toBe('cannot render Jsonnet: ./z.jsonnet\nstep "directory" failed\n');
});
