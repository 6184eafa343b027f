import { containersOf } from '../../../analysis/containers';
import { containerScript, scriptsOf } from '../../../analysis/scripts';
import { Container } from '../../../model/container';
import { Field } from '../../../model/field';
import { memoize } from '../../../model/memo';
import { Plugin, PluginCommand } from '../../../model/plugin';
import { Setup } from '../../../model/setup';
import { Account, Invocation, Place } from '../../../shell/account';
import { Fault, Reporter, Rule } from '../../rule';

/** A command to check: one of a plugin's, or a container's own. */
export interface Subject {
  readonly account: Account;
  readonly phase: PluginCommand['phase'] | 'container';
  readonly plugin?: Plugin;
  /** Where it runs, if the input shows that. */
  readonly container?: Container;
  /** Starts a sentence: `generate of plugin "x"`. */
  readonly title: string;
  /** Ends a sentence: what follows when the command fails. */
  readonly whenItFails: string;
  /** What ran before it in the same copy of the repository. */
  readonly earlier: readonly Invocation[];
}

type Check = (subject: Subject, setup: Setup, report: Reporter) => void;

const PHASES = {
  init: ['init', 'the render fails'],
  generate: ['generate', 'the render fails'],
  discover: ['The discovery command', 'the plugin does not match'],
  parameters: ['The parameters command', 'the UI cannot list the parameters'],
} as const;

export const subjectsOf = memoize((plugin: Plugin): readonly Subject[] => scriptsOf(plugin).map(({ command: { phase }, account }, _, all) => ({
  account,
  phase,
  plugin,
  container: plugin.sidecar,
  title: `${PHASES[phase][0]} of plugin "${plugin.effectiveName}"`,
  whenItFails: PHASES[phase][1],
  earlier: phase === 'generate' ? all.find(({ command }) => command.phase === 'init')?.account.invocations ?? [] : [],
})));

const containerSubjectsOf = memoize((setup: Setup): readonly Subject[] => containersOf(setup)
  .filter(({ role, argv }) => (role === 'init' || role === 'sidecar') && !argv[0]?.document.assumed)
  .map((container) => ({
    account: containerScript(container),
    phase: 'container',
    container,
    title: `${container.role === 'init' ? 'Init container' : 'Sidecar'} "${container.name}"`,
    whenItFails: 'the repo-server\'s pod does not become ready',
    earlier: [],
  })));

/** Applies a check to a plugin's commands of the given phases, or of all. */
export function inPluginCommands(check: Check, phases?: readonly Subject['phase'][]): Pick<Rule, 'checkPlugin'> {
  return {
    checkPlugin(plugin, setup, report): void {
      for (const subject of subjectsOf(plugin)) if (phases?.includes(subject.phase) ?? true) check(subject, setup, reporterFor(subject, report));
    },
  };
}

/** Applies a check to plugins' commands and to those of init containers and sidecars. */
export function inAllCommands(check: Check): Pick<Rule, 'checkPlugin' | 'checkSetup'> {
  return {
    ...inPluginCommands(check),
    checkSetup(setup, report): void {
      for (const subject of containerSubjectsOf(setup)) check(subject, setup, reporterFor(subject, report));
    },
  };
}

/** Reports a place once, however often a loop or function reaches it, and lets a waiver on the plugin cover its scripts. */
function reporterFor({ plugin, container }: Subject, report: Reporter): Reporter {
  const seen = new Map<Field, Set<Place['offset']>>();
  const owners = [plugin?.field, container?.field].filter((field): field is Field => field !== undefined);
  return {
    notChecked: (reason, at) => report.notChecked(reason, at),
    fault(fault: Fault): void {
      const offsets = seen.get(fault.at) ?? new Set();
      if (!offsets.has(fault.offset)) report.fault({ ...fault, related: [...owners, ...fault.related ?? []] });
      seen.set(fault.at, offsets.add(fault.offset));
    },
  };
}

/** The program and its subcommand. Other arguments are left out, as they may hold a secret. */
export function nameOf({ program, args }: Invocation): string {
  const end = args.findIndex((word) => !/^[a-z][a-z-]{0,15}$/.test(word.text));
  const subcommands = /^(helm|helmfile|kustomize|kubectl|npm|npx|yarn|pnpm|pip3?|git|cdk8s|cue|tk|argocd-vault-plugin)$/.test(program.value ?? '')
    ? args.slice(0, end < 0 ? undefined : end).slice(0, /^(repo|dep|plugin)/.test(args[0]?.text ?? '') ? 2 : 1) : [];
  return `\`${excerpt([program.text, ...subcommands.map((word) => word.text)].join(' '))}\``;
}

export function excerpt(text: string): string {
  const line = text.trim().split('\n')[0];
  return line.length > 60 ? `${line.slice(0, 57)}...` : line;
}
