import { Collector, Context } from './collector';
import { CheckReport } from './report';
import { redactor } from './secrets';
import { waiverInvalid } from './waiver-rule';
import { pluginsOf } from '../analysis/plugins';
import { Field } from '../model/field';
import { Setup } from '../model/setup';
import { RULES } from '../rules';
import { Reporter, Rule } from '../rules/rule';

/** Stands in the place of a rule's id for a part of the input that could not be read or followed. */
export const INPUT = 'input';
/** Starts the reason when a rule throws. */
export const INTERNAL_ERROR = 'internal error';

export const ALL_RULES: readonly Rule[] = [...RULES, waiverInvalid];

export function runRules(setups: readonly Setup[], rules: readonly Rule[]): CheckReport {
  const collector = new Collector(redactor(setups));
  for (const setup of setups) {
    for (const { at, reason } of setup.gaps ?? []) collector.notChecked(INPUT, reason, at);
    for (const rule of rules) runRule(rule, setup, collector);
  }
  return collector.report();
}

function runRule(rule: Rule, setup: Setup, collector: Collector): void {
  const context: Context = { setup };
  const report: Reporter = {
    fault: (fault) => collector.fault(rule, fault, context),
    notChecked: (reason, at) => collector.notChecked(rule.id, reason, at ?? context.subject),
  };
  // A defect of ours must neither hide the other findings nor pass for a clean result.
  const failed = (error: unknown): void =>
    report.notChecked(`${INTERNAL_ERROR}, please report it: ${error instanceof Error ? error.message : String(error)}`);
  const attempt = (subject: Field | undefined, check: () => void): void => {
    context.subject = subject;
    try {
      check();
    } catch (error) {
      failed(error);
    }
  };

  attempt(undefined, () => rule.checkSetup?.(setup, report));
  if (rule.checkPlugin) {
    attempt(undefined, () => pluginsOf(setup).all.forEach((plugin) => attempt(plugin.field, () => rule.checkPlugin!(plugin, setup, report))));
  }
  if (!rule.checkSource) return;
  for (const { field, sources } of setup.applications) {
    for (const source of sources) attempt(field, () => rule.checkSource!(source, setup, report));
  }
}
