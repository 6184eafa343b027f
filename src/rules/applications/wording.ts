import { closest, distance } from 'fastest-levenshtein';
import { Application, Source } from '../../model/setup';

export function applicationLabel({ field, name }: Application): string {
  return `${field.get('kind').text ?? 'Application'} "${field.get('metadata', 'name').text ?? name}"`;
}

/** `Application "web"`, with the source's position if there are several. */
export function sourceLabel(source: Source): string {
  const { application } = source;
  return applicationLabel(application) + (application.sources.length > 1 ? ` (sources[${application.sources.indexOf(source)}])` : '');
}

export function quotedList(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(', ');
}

/** The known name that `written` is probably a slip for. */
export function nearMiss(written: string, known: readonly string[]): string | undefined {
  const sameButForCase = known.find((name) => name.toLowerCase() === written.toLowerCase());
  if (sameButForCase !== undefined || known.length === 0) return sameButForCase;
  const nearest = closest(written, known);
  return distance(written, nearest) <= Math.min(2, nearest.length / 2) ? nearest : undefined;
}
