import { posix } from 'node:path';
import { inRuns, isHelmTemplate, levelOf, Problem, rendersOf, titleOf } from './support';
import { scriptsOf } from '../../analysis/scripts';
import { followsUnknownWork, Run } from '../../analysis/tools/runs';
import { pathOf } from '../../analysis/tools/values';
import { Word } from '../../shell/account';
import { sameValue, sketch } from '../../shell/word';
import { Rule } from '../rule';

export const helmValuesMissing: Rule = {
  id: 'helm-values-missing',
  severity: 'error',
  summary: '`helm template` is given a value file that the repository does not have.',
  why: 'Helm stops. A relative path starts at the Application\'s directory, where the command runs.',
  fix: 'Commit the file, or correct its path.',

  ...inRuns((run) => isHelmTemplate(run) && !run.invocation.conditional && !followsUnknownWork(run), (run, setup) => {
    const files = run.options.values('-f', '--values').filter((word) => !word.optional && !isPrepared(word, run));
    return files.flatMap((word) => rendersOf(run, setup).flatMap((render): Problem[] => {
      const file = pathOf(word, render);
      // Helm splits the value at commas, `-` is stdin, and another rule covers `$values/`.
      if (!file || file.tree.kindOf(file.path) || /[,\s$]|(^|\/)-$/.test(file.path)) return [];
      return [{
        at: render.source.field,
        severity: levelOf(run),
        message: `${titleOf(run)} reads the value file ${file.path} for Application "${render.source.application.name}". `
          + 'The repository has no such file, so the render fails.',
        fix: `Commit ${file.path}, or correct the path that ${word.text} gives.`,
      }];
    }));
  }),
};

/** Whether the script writes or tests a file of that name. */
function isPrepared(file: Word, run: Run): boolean {
  const matches = (word: Word): boolean => sameValue(word, file) || posix.basename(sketch(word)) === posix.basename(sketch(file));
  const commands = scriptsOf(run.plugin).flatMap(({ account }) => account.invocations);
  return commands.some(({ name, args, stdout, body }) =>
    (stdout.kind === 'file' && matches(stdout.path)) || (name !== run.invocation.name && !body && args.some(matches)));
}
