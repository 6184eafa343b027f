// cdk8s's YAML writer takes most of a large synth. This writes the same bytes for the documents that a fleet is made of.

/** Text that every YAML reader takes as it stands. */
const BARE = /^(?!(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)[a-z][\w./:@=+-]{0,255}(?<!:)$/i;
const ONE_LINE = /^[ -~]*$/;

type Write = (document: unknown) => string;

class NotSimple extends Error {}

/** What `write` gives for a map of maps, lists and one-line values. `write` decides on every quote, and writes any other document. */
export function writeQuickly(document: unknown, write: Write): string {
  const seen = new Set<object>();

  /** Starts with `lead`, and indents the later lines. */
  const block = (value: object, lead: string, indent: string): string => {
    const inner = `${indent}  `;
    let text = '';
    if (Array.isArray(value)) {
      for (const item of value) {
        const word = inline(item);
        text += `${text ? indent : lead}- ${word === undefined ? block(item, '', inner) : `${word}\n`}`;
      }
      return text;
    }
    for (const [key, item] of Object.entries(value)) {
      if (!BARE.test(key)) throw new NotSimple();
      const word = inline(item);
      text += `${text ? indent : lead}${key}:${word === undefined ? `\n${block(item, inner, inner)}` : ` ${word}\n`}`;
    }
    return text;
  };

  /** Undefined for a map or list that has entries. */
  const inline = (value: unknown): string | undefined => {
    if (typeof value === 'string' && BARE.test(value)) return value;
    if (typeof value === 'string' && ONE_LINE.test(value)) return write([value]).slice('- '.length, -1);
    if (typeof value === 'boolean' || (Number.isSafeInteger(value) && !Object.is(value, -0))) return String(value);
    // What occurs twice gets an anchor.
    if (!isCollection(value) || seen.has(value)) throw new NotSimple();
    seen.add(value);
    return Object.keys(value).length > 0 ? undefined : Array.isArray(value) ? '[]' : '{}';
  };

  try {
    return isCollection(document) && inline(document) === undefined ? block(document, '', '') : write(document);
  } catch (error) {
    if (error instanceof NotSimple) return write(document);
    throw error;
  }
}

function isCollection(value: unknown): value is object {
  return Array.isArray(value) || (typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype);
}
