import { Container } from '../../model/container';
import { Part, Word } from '../../shell/account';
import { invocationsIn } from '../../shell/flow';
import { ingredients } from '../../shell/word';
import { Rule } from '../rule';
import { inAllCommands, nameOf } from './support/subjects';

const SECRET_NAME = /(^|_)(PASSWORD|PASSWD|PASS|TOKEN|SECRET|SECRET_ID|(API|ACCESS|PRIVATE|AGE)_?KEY)$/i;
const PRINTS_SECRETS = /^(sops|argocd-vault-plugin|vault|vals|age)$/;

export const traceLeaksSecrets: Rule = {
  id: 'trace-leaks-secrets',
  severity: 'warning',
  summary: 'A script handles a secret while `set -x` is on.',
  why: 'The trace holds expanded values. Argo CD logs a plugin\'s stderr, and on a failure shows it in the Application\'s conditions.',
  fix: 'Remove `set -x`, or put `set +x` before the command.',

  ...inAllCommands(({ account, container, title, plugin }, _setup, report) => {
    const traced: Word[] = [
      ...account.invocations.flatMap(({ options, args }) => (options.xtrace ? args : [])),
      ...account.assignments.flatMap(({ options, value }) => (options.xtrace && value ? [value] : [])),
    ];
    for (const word of traced) {
      const secret = ingredients(word.parts).map((part) => secretIn(part, container)).find(Boolean);
      if (!secret) continue;
      report.fault({
        ...word.place,
        message: `${title} uses ${secret} while \`set -x\` is on, which writes the value to the container's log`
          + `${plugin ? ' and, when the command fails, to the Application\'s conditions' : ''}.`,
        fix: 'Remove `set -x`, or put `set +x` before the command.',
      });
      return;
    }
  }),
};

function secretIn(part: Part, container: Container | undefined): string | undefined {
  if (part.kind === 'variable') {
    const entry = container?.field.get('env').items().find((item) => item.get('name').text === part.name);
    return SECRET_NAME.test(part.name) || entry?.get('valueFrom', 'secretKeyRef').exists ? `$${part.name}` : undefined;
  }
  const source = part.kind === 'output' ? invocationsIn(part.flow).find(({ name = '', args: [file] }) => PRINTS_SECRETS.test(name)
    || (name === 'cat' && file?.value?.startsWith('/') && (file.value.endsWith('/token') || container?.mountOf(file.value)?.volume?.get('secret').exists)))
    : undefined;
  return source && `the output of ${nameOf(source)}`;
}
