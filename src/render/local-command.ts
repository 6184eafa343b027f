import * as fs from 'node:fs';
import * as path from 'node:path';
import { Workspace } from './workspace';
import { scriptOf } from '../analysis/scripts';
import { Environment } from '../argocd/variables';
import { Plugin, PluginCommand } from '../model/plugin';

/** A plugin's command, made to run on this machine. */
export interface LocalCommand {
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/**
 * Writes the mounted files that the command names into the workspace, and points the command at them. Its environment is
 * the sidecar's, under Argo CD's. Of this machine's, only PATH is kept, to find programs.
 */
export function localCommand(plugin: Plugin, command: PluginCommand, argoVariables: Environment, workspace: Workspace): LocalCommand {
  const files = mountedFiles(plugin, command);
  const local = (file: string): string => path.join(workspace.mounts, path.posix.resolve('/', file));
  const relocate = (text: string): string => text.replace(/(?<![\w./-])\/[\w./-]+/g, (file) => (files.has(file) ? local(file) : file));
  for (const [file, content] of files) {
    fs.mkdirSync(path.dirname(local(file)), { recursive: true });
    fs.writeFileSync(local(file), relocate(content), { mode: plugin.sidecar?.file(file).executable === 'no' ? 0o644 : 0o755 });
  }

  const own = sidecarVariableNames(plugin).map((name) => [name, plugin.sidecar!.variable(name).value] as const);
  const programDirectories = new Set([...files.keys()].map((file) => path.dirname(local(file))));
  return {
    argv: command.argv.map((word) => relocate(String(word.value))),
    env: {
      ...Object.fromEntries([...own, ...argoVariables].flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]))),
      PATH: [...programDirectories, process.env.PATH ?? ''].join(path.delimiter),
      HOME: workspace.scratch,
      TMPDIR: workspace.scratch,
    },
  };
}

/** The variables that the sidecar's `env` names. */
export function sidecarVariableNames({ sidecar }: Plugin): string[] {
  return sidecar?.field.get('env').items().flatMap((entry) => entry.get('name').text ?? []) ?? [];
}

/** By absolute path, the text of each file that the command runs or names and that the input holds. */
function mountedFiles(plugin: Plugin, { phase }: PluginCommand): Map<string, string> {
  const { sidecar } = plugin;
  const found = (scriptOf(plugin, phase)?.invocations ?? []).flatMap(({ program, args, kind }) => [
    ...kind === 'program' && program.value && !program.value.includes('/') ? [sidecar?.program(program.value)] : [],
    ...[program, ...args].map(({ value }) => (value?.startsWith('/') ? sidecar?.file(value) : undefined)),
  ]);
  return new Map(found.flatMap((file) => (file?.content?.text === undefined ? [] : [[file.path, file.content.text]])));
}
