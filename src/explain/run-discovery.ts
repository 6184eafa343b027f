import * as path from 'node:path';
import { Ask, Choice, chooseByAsking } from '../analysis/choice';
import { askPlugin, discoveryVariables, filesForDiscovery, Verdict, verdictOfCommand } from '../analysis/discovery';
import { scriptOf } from '../analysis/scripts';
import { specOf } from '../analysis/source-spec';
import { environmentOf } from '../analysis/source-variables';
import { discoveryStream } from '../argocd/streaming';
import { BUILD_VARIABLES, ENV_PREFIX, Phase } from '../argocd/variables';
import { Plugin } from '../model/plugin';
import { Setup, Source } from '../model/setup';
import { localCommand } from '../render/local-command';
import { ProcessResult, runProcess } from '../render/run-process';
import { Workspace } from '../render/workspace';

export interface RunOptions {
  /** The directory of the sources' checkout. */
  readonly repo: string;
  /** For each command. */
  readonly timeoutSeconds: number;
  readonly signal?: AbortSignal;
}

/** Like `chooseRenderer`, but runs each discovery command that cannot be understood. */
export async function chooseByRunning(source: Source, setup: Setup, options: RunOptions): Promise<Choice> {
  const ran = new Map<string, Verdict>();
  // A verdict can lead to a second pass, with questions of its own.
  for (;;) {
    const open = new Map<string, readonly [Plugin, Phase]>();
    const ask: Ask = (plugin, _source, _setup, phase) => {
      const key = `${phase} ${plugin.effectiveName}`;
      const verdict = ran.get(key) ?? askPlugin(plugin, source, setup, phase);
      const canRun = plugin.discovery?.kind === 'command' && specOf(source, setup).files;
      if (verdict.result === 'undecided' && canRun && !ran.has(key)) open.set(key, [plugin, phase]);
      return verdict;
    };
    const choice = chooseByAsking(ask, source, setup);
    if (open.size === 0) return choice;
    for (const [key, [plugin, phase]] of open) ran.set(key, await runRule(plugin, source, setup, phase, options));
  }
}

async function runRule(plugin: Plugin, source: Source, setup: Setup, phase: Phase, options: RunOptions): Promise<Verdict> {
  const { discovery, sidecar, preserveFileMode } = plugin;
  const checkout = specOf(source, setup).files!;
  const lookUp = discoveryVariables(plugin, source, setup, phase);
  const isSetThere = (name: string): boolean =>
    sidecar?.variable(name).set === 'yes' || name.startsWith(ENV_PREFIX) || BUILD_VARIABLES.some((variable) => variable.name === name);
  const unknown = scriptOf(plugin, 'discover')?.uses
    .find(({ name, origin }) => origin !== 'script' && !/^(PATH|HOME|TMPDIR)$/.test(name) && isSetThere(name) && lookUp(name) === undefined);
  if (unknown || discovery?.kind !== 'command') return undecided(`reads $${unknown?.name}, whose value is not known`);

  options.signal?.throwIfAborted();
  const files = filesForDiscovery(checkout, setup);
  const { version } = setup;
  const keepsExecutableBit = (version?.has('preserveFileMode') ?? true) && (preserveFileMode || version?.has('filesArriveNotExecutable') === false);
  return Workspace.with(async (workspace) => {
    workspace.receive(files.tree, path.join(options.repo, discoveryStream(checkout.directory, version).root), keepsExecutableBit);
    const { argv, env } = localCommand(plugin, discovery.command, environmentOf(source, setup, phase), workspace);
    const result = await runProcess(argv, { ...options, env, cwd: path.join(workspace.repository, files.directory) });
    const doubt = doubtAbout(result, argv[0], options);
    if (doubt) return undecided(doubt);
    const verdict = verdictOfCommand(result, files);
    return { ...verdict, reason: `${verdict.reason} (run on this machine)` };
  });
}

/** What this machine lacks says nothing about the sidecar. */
function doubtAbout({ problem, stderr }: ProcessResult, program: string, { timeoutSeconds }: RunOptions): string | undefined {
  const missing = problem === 'not-found' ? program : /([\w.+-]{1,100}): (?:command )?not found$/m.exec(stderr)?.[1];
  if (missing) return `needs ${missing}, which is not on this machine`;
  if (problem === 'timeout') return `did not end within ${timeoutSeconds} s`;
  return problem === 'aborted' || problem === 'too-much-output' ? 'was stopped' : undefined;
}

function undecided(clause: string): Verdict {
  return { result: 'undecided', reason: `its discovery command ${clause}` };
}
