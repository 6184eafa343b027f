import { Yaml } from 'cdk8s';
import { DEFAULT_SCALAR_STYLE_RULES, dump, SCALAR_STYLE, ScalarLayout, strTag } from 'js-yaml';

// cdk8s's YAML writer leaves these unquoted or unescaped, and Go's reader then takes them for something else.
const RAW_CHARACTERS = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;
const GO_NUMBER = /^[-+]?0[oOXB][0-9a-fA-F_]+$|^(?=.*_)[-+.0-9][-+._0-9a-fA-FoOxX]*$/;
const SPECIAL_KEY = /^(=|<<)$/;
// Go's reader cannot find the indentation of a block that is all white space, or whose first line of text starts with a tab.
const AWKWARD_BLOCK = /^\s+$|^[ \n]*\t/;
const MISREAD = new RegExp([RAW_CHARACTERS, GO_NUMBER, SPECIAL_KEY, AWKWARD_BLOCK].map(({ source }) => source).join('|'));

const stringifyPlainly = Yaml.stringify.bind(Yaml);

function holdsMisreadText(value: unknown): boolean {
  if (typeof value === 'string') return MISREAD.test(value);
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsMisreadText);
  for (const key in value) if (MISREAD.test(key) || holdsMisreadText((value as Record<string, unknown>)[key])) return true;
  return false;
}

function quoteMisread(layout: ScalarLayout): void {
  if (layout.node.tag === strTag.tagName && MISREAD.test(layout.node.value)) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
}

function stringifyQuoted(document: unknown): string {
  return dump(document, { lineWidth: -1, noRefs: true, skipInvalid: true, scalarStyleRules: [...Object.values(DEFAULT_SCALAR_STYLE_RULES), quoteMisread] });
}

/** What `Yaml.stringify` writes, except that a document with text that would be misread has that text quoted. */
export function stringifyDocuments(...documents: unknown[]): string {
  return documents.map((document) => (holdsMisreadText(document) ? stringifyQuoted(document) : stringifyPlainly(document))).join('---\n');
}

/** The copy drops undefined values, and the shared references that would become YAML anchors. */
export function stringifyYaml(...documents: unknown[]): string {
  return stringifyDocuments(...JSON.parse(JSON.stringify(documents)));
}
