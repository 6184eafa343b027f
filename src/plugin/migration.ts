import type { CmpPluginProps } from './cmp-plugin';
import { Command } from './command';
import { Discovery } from './discovery';
import { Parameter } from './parameter';
import { configField, decodePlugin } from '../analysis/pod/plugin-yaml';
import { PLUGIN_KIND } from '../argocd/plugin-config';
import { ALL_RULES, runRules } from '../engine/run-rules';
import { Field } from '../model/field';
import { DeclaredParameter, DiscoveryRule, PluginCommand } from '../model/plugin';
import { UsageError } from '../props/check';
import { readInputFile } from '../props/input-file';
import { readSetups } from '../readers/setups';
import { parseEmbedded } from '../yaml/parse';

/** Faults in the file's shape, which the plugin that we write anew would no longer show. */
const LOST_IN_IMPORT = ALL_RULES.filter(({ id }) => ['plugin-config-invalid', 'plugin-key-misspelt', 'plugin-args-without-command'].includes(id));

function placeOf(field: Field, file: string): string {
  const line = field.document.lineOf?.(field.path);
  return line ? `${file}:${line}` : file;
}

/** Commands are taken as they are. The rules then say what is wrong with them. */
function commandOf(command: PluginCommand | undefined): Command | undefined {
  return command && Command.exec(command.argv.map((word) => String(word.value)));
}

function discoveryOf(rule: DiscoveryRule | undefined): Discovery | undefined {
  if (!rule) return undefined;
  return rule.kind === 'command' ? Discovery.command(commandOf(rule.command)!) : Discovery[rule.kind](rule.pattern);
}

function parameterOf({ field, name, collectionType, required }: DeclaredParameter): Parameter {
  const textOf = (key: string): string | undefined => configField(field, key).text || undefined;
  const options = { title: textOf('title'), tooltip: textOf('tooltip'), itemType: textOf('itemType'), required: required || undefined };
  return Parameter[collectionType](name, { ...options, defaultValue: (configField(field, collectionType).value ?? undefined) as never });
}

export function readPluginFile(file: string): CmpPluginProps {
  const where = 'CmpPlugin.fromFile';
  // The server reads only the first document.
  const [root] = readInputFile(where, file);
  if (!root || configField(root, 'kind').text !== PLUGIN_KIND) {
    throw new UsageError(where, `${file} is not a plugin.yaml: its first document must have "kind: ${PLUGIN_KIND}". If it is a ConfigMap, save the key's text as a file.`);
  }
  const faults = runRules(readSetups([root.document], {}), LOST_IN_IMPORT).findings
    .filter(({ severity }) => severity === 'error')
    .map(({ line, message, fix }) => `${file}:${line}: ${message} ${fix}`);
  if (faults.length) throw new UsageError(where, faults.join('\n  '));
  const plugin = decodePlugin(root, 'unmounted');
  return {
    name: plugin.name,
    version: plugin.version,
    init: commandOf(plugin.init),
    generate: commandOf(plugin.generate)!,
    discover: discoveryOf(plugin.discovery),
    parameters: plugin.staticParameters.map(parameterOf),
    dynamicParameters: commandOf(plugin.dynamicParameters),
    preserveFileMode: plugin.preserveFileMode,
    provideGitCreds: plugin.provideGitCreds,
  };
}

function legacyList(where: string, file: string): Field {
  const documents = readInputFile(where, file);
  const holder = documents.flatMap((root) => [root.get('data'), root.get('configs', 'cm'), root.get('server', 'config'), root.get('spec'), root])
    .map((map) => map.get('configManagementPlugins'))
    .find((field) => field.exists);
  const embedded = holder?.text === undefined ? undefined : parseEmbedded(holder);
  if (holder && embedded?.error) throw new UsageError(where, `${placeOf(holder, file)}: configManagementPlugins is not YAML: ${embedded.error}`);
  const list = embedded?.root ?? holder ?? documents[0];
  if (!list?.items().length) throw new UsageError(where, `${file} holds no configManagementPlugins. Give the argocd-cm manifest, or a file with just that list.`);
  return list;
}

function legacyCommand(where: string, file: string, field: Field): Command | undefined {
  const [command, args] = [field.get('command'), field.get('args')];
  const wrong = [command, args].find((part) => part.exists && !(Array.isArray(part.value) && part.value.every((word) => typeof word === 'string')));
  if (wrong) throw new UsageError(where, `${placeOf(wrong, file)}: ${wrong.key} must be a list of strings.`);
  return command.items().length ? Command.exec([...command.items(), ...args.items()].map((word) => word.text!)) : undefined;
}

export function readLegacyPlugins(file: string, expectedNames: readonly string[]): CmpPluginProps[] {
  const where = 'CmpPlugin.fromArgocdCm';
  const seen = new Set<string>();
  const plugins = legacyList(where, file).items().map((entry) => {
    const [name, generate] = [entry.get('name').text, legacyCommand(where, file, entry.get('generate'))];
    if (!name || !generate) throw new UsageError(where, `${placeOf(entry, file)}: each plugin needs a name and a generate.command.`);
    if (seen.has(name)) throw new UsageError(where, `${placeOf(entry, file)}: a second plugin is named "${name}". Argo CD only ever ran the first; remove this one.`);
    seen.add(name);
    return { name, generate, init: legacyCommand(where, file, entry.get('init')) };
  });
  const unknown = expectedNames.find((name) => !seen.has(name));
  if (unknown) throw new UsageError(where, `options.${unknown} names no plugin in ${file}, which has ${[...seen].join(', ')}.`);
  return plugins;
}
