import { ApiObjectProps, Yaml } from 'cdk8s';
import { INTENDED_PLUGIN_ANNOTATION } from '../model/annotations';
import { plainCopy } from '../sidecar/kubernetes';
import { MISREAD, writeDoubleQuotedYaml, writeYaml } from '../yaml/write';

const stringifyPlainly = Yaml.stringify.bind(Yaml);

function holdsMisreadText(value: unknown): boolean {
  if (typeof value === 'string') return MISREAD.test(value);
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsMisreadText);
  for (const key in value) if (MISREAD.test(key) || holdsMisreadText((value as Record<string, unknown>)[key])) return true;
  return false;
}

/** js-yaml gets a copy, as it would skip maps from another realm, such as jest's. */
function stringifyDocument(document: unknown): string {
  // There may be thousands of our Applications, and js-yaml writes one in half the time.
  const isOurApplication = (document as ApiObjectProps | undefined)?.metadata?.annotations?.[INTENDED_PLUGIN_ANNOTATION] !== undefined;
  if (isOurApplication) return writeDoubleQuotedYaml(plainCopy(document));
  return holdsMisreadText(document) ? writeYaml(plainCopy(document)) : stringifyPlainly(document);
}

/** Stands in for `Yaml.stringify`, and also quotes the text that Kubernetes would misread. */
export function stringifyDocuments(...documents: unknown[]): string {
  return documents.map(stringifyDocument).join('---\n');
}

export function stringifyYaml(...documents: unknown[]): string {
  return stringifyDocuments(...plainCopy(documents));
}
