import * as fs from 'node:fs';
import { UsageError } from './check';
import { Field } from '../model/field';
import { decode } from '../yaml/encoding';
import { parseText } from '../yaml/parse';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a directory',
  EACCES: 'permission denied',
};

function readText(where: string, file: string): string {
  try {
    return decode(fs.readFileSync(file));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UsageError(where, `cannot read ${file}: ${REASONS[code ?? ''] ?? message}. A relative path starts at ${process.cwd()}.`);
  }
}

/** The documents of a YAML file that a prop names. */
export function readInputFile(where: string, file: string): Field[] {
  const { documents, problem } = parseText(readText(where, file), file);
  if (problem) throw new UsageError(where, `${file}${problem.line ? `:${problem.line}` : ''}: ${problem.reason}`);
  return documents.map(Field.of);
}
