import { hardlyFails, isChatty, isRenderer, writesFilesInstead } from './programs';
import { Subject } from './subjects';
import { Account, Failure, Invocation } from '../../../shell/account';
import { isTest } from '../../../shell/conditions';
import { capturesIn, isQuiet, routesOf } from '../../../shell/output';
import { sameValue } from '../../../shell/word';
import { Level } from '../../rule';

export interface LostFailure {
  readonly invocation: Invocation;
  readonly failure: Extract<Failure, { kind: 'lost' }>;
  readonly severity: Level;
}

export const EMPTY_RENDER = 'Argo CD takes an empty or partial render as the desired state, and prunes what is missing from it';

/** The commands that supply manifests and whose failure does not fail the whole, the surest first. */
export function lostFailuresOf({ account }: Subject): LostFailure[] {
  const lost = [...routesOf(account)].reverse().flatMap(([invocation, route]): LostFailure[] => {
    const { failure } = invocation;
    if (failure.kind !== 'lost') return [];
    const renders = isRenderer(invocation);
    const supplies = route === 'verbatim' || route === 'filtered';
    if (renders ? route === 'none' && !writesFilesInstead(invocation) : !supplies || isHarmless(invocation, failure)) return [];
    const feedsPipe = failure.cause === 'pipe' && invocation.stdin.kind !== 'pipe' && !invocation.repeated && !isTest(invocation);
    // A missing file fails whatever reads it next, and grep fails on empty input.
    const noticed = writesFilesInstead(invocation) || failure.hiddenBy?.name === 'grep';
    const sure = (renders || (feedsPipe && invocation.name !== 'find')) && !noticed && !isOutputTested(invocation, account);
    return [{ invocation, failure, severity: sure ? 'error' : 'warning' }];
  });
  return lost.sort((one, other) => one.severity.localeCompare(other.severity));
}

function isHarmless(invocation: Invocation, { cause }: LostFailure['failure']): boolean {
  return cause === 'ignored' || hardlyFails(invocation) || isQuiet(invocation) || (isChatty(invocation) && cause !== 'pipe');
}

/** Whether the same script goes on to look at the output, as `[ -s out.yaml ]` does. */
function isOutputTested({ stdout, shell }: Invocation, account: Account): boolean {
  if (stdout.kind !== 'file' && stdout.kind !== 'capture') return false;
  return account.invocations.some((test) => test.shell === shell && test.name && isTest(test)
    && test.args.some((word) => (stdout.kind === 'file' ? sameValue(word, stdout.path) : capturesIn(word).includes(stdout))));
}
