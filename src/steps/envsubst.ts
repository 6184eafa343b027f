import * as v from 'valibot';
import { lines } from './bash';
import { StepDefinition } from './definition';
import { applicationVariable } from './schemas';
import { checkProps, struct } from '../props/check';

/** Options of `Step.envsubst`. */
export interface EnvsubstStepOptions {
  /** The names to replace. Each Application must set all of them in its `env`. Any other `$name` stays as written. */
  readonly variables: string[];
}

const OPTIONS = struct<EnvsubstStepOptions>({ variables: v.pipe(v.array(applicationVariable), v.nonEmpty('must name at least one variable')) });

export function envsubst(options: EnvsubstStepOptions): StepDefinition {
  checkProps('Step.envsubst', OPTIONS, options);
  const variables = [...new Set(options.variables)];
  return {
    name: 'envsubst',
    // Splitting each line at `$` reads it once, and never looks into a value that was put in.
    transform: lines(
      ...variables.map((name) => `: "\${ARGOCD_ENV_${name}?set ${name} in the env of the Application}"`),
      "LC_ALL=C awk -F '[$]' '{",
      '  printf "%s", $1',
      '  for (i = 2; i <= NF; i++) {',
      '    name = match($i, /^([{][A-Za-z0-9_]+[}]|[A-Za-z0-9_]+)/) ? substr($i, 1, RLENGTH) : ""; gsub(/[{}]/, "", name)',
      `    if (name ~ /^(${variables.join('|')})$/) printf "%s%s", ENVIRON["ARGOCD_ENV_" name], substr($i, RLENGTH + 1)`,
      '    else printf "$%s", $i',
      '  }',
      '  print ""',
      "}'",
    ),
  };
}
