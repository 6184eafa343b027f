import { DEFAULT_SCALAR_STYLE_RULES, dump, SCALAR_STYLE, ScalarLayout, strTag } from 'js-yaml';

const RAW_CHARACTERS = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;
const GO_NUMBER = /^[-+]?0[oOXB][0-9a-fA-F_]+$|^(?=.*_)[-+.0-9][-+._0-9a-fA-FoOxX]*$/;
const SPECIAL_KEY = /^(=|<<)$/;
// Go's reader cannot find the indentation of a block that is all white space, or whose first line of text starts with a tab.
const AWKWARD_BLOCK = /^\s+$|^[ \n]*\t/;
/** Text that YAML writers leave unquoted or unescaped, and Go's reader then takes for something else. */
export const MISREAD = new RegExp([RAW_CHARACTERS, GO_NUMBER, SPECIAL_KEY, AWKWARD_BLOCK].map(({ source }) => source).join('|'));

function quoteMisread(layout: ScalarLayout): void {
  if (layout.node.tag === strTag.tagName && MISREAD.test(layout.node.value)) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
}

const OPTIONS = { lineWidth: -1, noRefs: true, skipInvalid: true, scalarStyleRules: [...Object.values(DEFAULT_SCALAR_STYLE_RULES), quoteMisread] };

/** One document, written so that Kubernetes reads back the same values. */
export function writeYaml(document: unknown): string {
  return dump(document, OPTIONS);
}

/** The same, with the quotes that cdk8s prefers. */
export function writeDoubleQuotedYaml(document: unknown): string {
  return dump(document, { quoteStyle: 'double', ...OPTIONS });
}
