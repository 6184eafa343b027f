import * as v from 'valibot';
import { findExcluding, lines } from './bash';
import { StepDefinition } from './definition';
import { relativePath } from './schemas';
import { checkProps, flag, list, struct } from '../props/check';

/** Options of `Step.directory`. */
export interface DirectoryStepOptions {
  /**
   * Also reads subdirectories.
   *
   * @default false
   */
  readonly recurse?: boolean;

  /**
   * Patterns of files to leave out, relative to the Application's directory. `*` also matches `/`.
   *
   * @default - none
   */
  readonly exclude?: string[];
}

const OPTIONS = struct<DirectoryStepOptions>({ recurse: flag, exclude: v.optional(list(relativePath)) });

// Like Argo CD, skips files that are no manifests or that ask to be skipped. Skipping Jsonnet would prune what it makes.
const PRINT_MANIFESTS = lines(
  'function flush(i) { if (api && kind && !skip) for (i = 0; i <= n; i++) print (i ? line[i] : "---"); n = api = kind = skip = 0 }',
  'FILENAME ~ /\\.jsonnet$/ { print "cannot render Jsonnet: " FILENAME > "/dev/stderr"; exit 1 }',
  'FNR == 1 { flush(); sub(/^\\357\\273\\277/, "") }',
  '{ line[++n] = $0 } /apiVersion/ { api = 1 } /kind/ { kind = 1 } /[+]argocd:skip-file-rendering/ { skip = 1 }',
  'END { flush() }',
);

export function directory(options: DirectoryStepOptions): StepDefinition {
  checkProps('Step.directory', OPTIONS, options);
  const names = ['yaml', 'yml', 'json', 'jsonnet'].map((ending) => `-name '*.${ending}'`).join(' -o ');
  return {
    name: 'directory',
    render: lines(
      'export LC_ALL=C',
      '# shellcheck disable=SC2016 # $0 belongs to awk',
      `find . ${options.recurse ? '' : '-maxdepth 1 '}! -type d ${findExcluding(options.exclude)} \\( ${names} \\) -print0 | sort -z | xargs -0 -r awk '`,
      `${PRINT_MANIFESTS.replace(/^/gm, '  ')}'`,
    ),
  };
}
