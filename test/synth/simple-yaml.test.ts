import { Yaml } from 'cdk8s';
import fc from 'fast-check';
import { writeQuickly } from '../../src/synth/simple-yaml';

const write = (document: unknown) => Yaml.stringify(document);

const fragment = fc.constantFrom('a', 'y', 'N', 'no', 'On', 'null', 'True', 'e', 'E', 'inf', 'NaN', 'x', '0', '17', '.', '_', '-', '+', ':', '/', '@', '=', '#', ' ', '---', '"', '%');
const word = fc.array(fragment, { maxLength: 3 }).map((parts) => parts.join(''));
const key = fc.oneof({ weight: 20, arbitrary: fc.constantFrom('name', 'spec', 'a.b/c', 'repoURL') }, { weight: 1, arbitrary: word });
const odd = fc.oneof(fc.constantFrom(null, undefined, -0, 1e21, 0.5, NaN, 'one\ntwo\n', 'é', 'k'.repeat(2000), new Date(0)), fc.string());
const { map } = fc.letrec((tie) => ({
  map: fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  value: fc.oneof({ maxDepth: 4 }, word, word, fc.oneof(fc.boolean(), fc.integer(), odd), tie('map'), fc.array(tie('value'), { maxLength: 3 })),
}));

test('writes the same bytes as cdk8s', () => {
  fc.assert(fc.property(map, (document) => writeQuickly(document, write) === write(document)), { seed: 1, numRuns: 5000 });
});

test('leaves to cdk8s a value that occurs twice, and a document that is no map', () => {
  const shared = { a: 1 };
  for (const document of [{ one: shared, other: shared }, undefined, 'text', {}, [[shared]]]) expect(writeQuickly(document, write)).toBe(write(document));
});

test('asks cdk8s only about the text that may need quotes', () => {
  const spy = jest.fn(write);
  const document = { kind: 'Application', spec: { sources: [{ repoURL: 'https://example.com/a.git', targetRevision: '1.0', plugin: {} }], prune: true } };
  expect(writeQuickly(document, spy)).toBe(write(document));
  expect(spy.mock.calls).toEqual([[['1.0']]]);
});
