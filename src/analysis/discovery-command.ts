import type { LookUp, Verdict } from './discovery';
import { AppFiles } from './source-spec';
import { PluginCommand } from '../model/plugin';

export function runDiscoveryCommand(_command: PluginCommand, _files: AppFiles | undefined, _lookUp: LookUp): Verdict {
  return { result: 'undecided', reason: 'its discovery command was not run' };
}
