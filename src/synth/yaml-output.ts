import { Yaml } from 'cdk8s';
import { MISREAD, writeYaml } from '../yaml/write';

const stringifyPlainly = Yaml.stringify.bind(Yaml);

function holdsMisreadText(value: unknown): boolean {
  if (typeof value === 'string') return MISREAD.test(value);
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsMisreadText);
  for (const key in value) if (MISREAD.test(key) || holdsMisreadText((value as Record<string, unknown>)[key])) return true;
  return false;
}

/** Drops undefined values, and the shared references that would become YAML anchors. js-yaml would skip maps from another realm, as under jest. */
function plainCopy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

/** What `Yaml.stringify` writes, except that a document with text that would be misread has that text quoted. */
export function stringifyDocuments(...documents: unknown[]): string {
  return documents.map((document) => (holdsMisreadText(document) ? writeYaml(plainCopy(document)) : stringifyPlainly(document))).join('---\n');
}

export function stringifyYaml(...documents: unknown[]): string {
  return stringifyDocuments(...plainCopy(documents));
}
