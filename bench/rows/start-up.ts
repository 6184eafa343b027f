import { check } from '../fleet-runs';
import { interleave, Result } from '../measure';
import { node, program, scratch } from '../workspace';

export async function startUpRows(rounds: number = 41): Promise<Result[]> {
  const dist = scratch();
  node([program('synth-ordinary'), dist]);
  const { ours, empty } = await interleave(rounds, { ours: () => check([dist]), empty: () => node(['-e', '0']) });
  return [{ work: '`check` of an ordinary set-up', baseline: '`node -e 0`', unit: 'ms', measured: ours.ms, against: empty.ms, target: { atMost: 4 } }];
}
