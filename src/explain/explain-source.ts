import { ExplainedReply, ExplainedSource } from './explanation';
import { candidatesOf, Choice, chooseRenderer, isMatch, Reply } from '../analysis/choice';
import { settingsOf } from '../analysis/repo-server-settings';
import { SourceSpec, specOf, withoutEmptyBlock } from '../analysis/source-spec';
import { environmentOf } from '../analysis/source-variables';
import { GENERATE_PATHS_ANNOTATION } from '../argocd/paths';
import { generateStream } from '../argocd/streaming';
import { isInSecret } from '../engine/secrets';
import { Setup, Source } from '../model/setup';

export function explainSource(source: Source, setup: Setup, choice: Choice, install: string | null): ExplainedSource {
  const { application, field } = source;
  const spec = specOf(source, setup);
  const { outcome, plugin } = choice;
  const variables = plugin ? [...environmentOf(source, setup)] : [];
  return {
    application: application.templated ? application.field.get('metadata', 'name').text ?? application.name : application.name,
    plugin: (outcome === 'plugin' ? plugin?.effectiveName : outcome === 'legacy-plugin' ? spec.pluginName : undefined) ?? null,
    tool: choice.tool ?? null,
    outcome,
    failure: choice.failure ?? null,
    reason: reasonFor(choice, spec, setup),
    captured: !spec.plugin && (outcome === 'plugin' || choice.replies.some(isMatch)),
    namespace: application.namespace ?? null,
    install,
    index: source.role === 'sources' ? application.sources.indexOf(source) : null,
    path: field.get('path').text ?? null,
    chart: field.get('chart').text ?? null,
    replies: repliesOf(choice, spec, setup),
    variables: Object.fromEntries(variables.map(([name, value]) => [name, isInSecret(field) ? null : value ?? null])),
    tarballs: choice.tarballs ?? null,
    notes: notesOn(source, setup, choice),
  };
}

function reasonFor(choice: Choice, spec: SourceSpec, setup: Setup): string {
  const { blocks, pluginName } = spec;
  switch (choice.outcome) {
    case 'plugin':
      if (pluginName) return 'the source names it';
      return `${spec.plugin ? 'the plugin block has no name' : 'the source asks for no plugin, but plugins are asked first'}, and this is the first whose discovery matches`;
    case 'built-in':
      if (blocks.length > 0) return `the source has a ${blocks[0]} block, so no plugin is asked`;
      return `the source has no tool block, and no plugin matches${choice.tool ? '' : '; its files decide which tool'}`;
    case 'legacy-plugin': return 'the source names it, and argocd-cm defines it';
    case 'nothing': return 'the source has neither path nor chart, so it only lends its files';
    case 'failure': return failureOf(choice, spec, setup);
    case 'undecided': {
      const secret = choice.replies.find((reply) => reply.result === 'undecided' && isInSecret(reply.plugin.field));
      const doubt = secret ? `the rule of plugin "${secret.plugin.effectiveName}" is in a Secret` : choice.doubt;
      return `${doubt}${choice.plugin ? `; of the known plugins, "${choice.plugin.effectiveName}" would render it` : ''}`;
    }
  }
}

function failureOf({ failure }: Choice, { blocks, pluginName, path, brokenOverride }: SourceSpec, setup: Setup): string {
  switch (failure!) {
    case 'path-missing': return `the repository has no directory ${path}`;
    case 'override-unreadable': return `${brokenOverride?.path} cannot be applied: ${brokenOverride?.problem}`;
    case 'several-tools': return `the source has more than one tool block: ${blocks.join(', ')}`;
    case 'name-not-supported': return `Argo CD ${setup.version} cannot select a sidecar plugin by name`;
    case 'discovery-rejects': return `the source names "${pluginName}", but that plugin's discovery does not match`;
    case 'nothing-matches': return 'no plugin is named, and no discovery rule matches';
    case 'name-unknown': {
      const versioned = candidatesOf(setup).find(({ name }) => name === pluginName);
      return `no plugin is named "${pluginName}"${versioned ? `; with its version, the name is "${versioned.effectiveName}"` : ''}`;
    }
  }
}

function repliesOf({ replies }: Choice, { pluginName, blocks }: SourceSpec, setup: Setup): ExplainedReply[] {
  const winner = replies.find(isMatch);
  const reasonOf = (reply: Reply): string => (isInSecret(reply.plugin.field) && reply.plugin.discovery ? 'its rule is in a Secret' : reply.reason)
    + (isMatch(reply) && reply !== winner ? `, but "${winner?.plugin.effectiveName}" is asked first` : '');
  const unasked = pluginName && blocks.length === 1 ? 'the source names another plugin' : 'no plugin is asked';
  return candidatesOf(setup).map((plugin) => {
    const reply = replies.find((candidate) => candidate.plugin === plugin);
    return { plugin: plugin.effectiveName, result: reply?.result ?? 'not-asked', reason: reply ? reasonOf(reply) : unasked };
  });
}

function notesOn(source: Source, setup: Setup, choice: Choice): string[] {
  const { overrides, path, files } = specOf(source, setup);
  const notes = overrides.map((file) => `${file} is laid over the source`);
  if (path !== undefined && !files && choice.outcome === 'undecided' && choice.replies.length > 0 && !source.checkout) notes.push('give its repository with --repo');

  const dropped = withoutEmptyBlock(source, setup);
  const later = dropped && chooseRenderer(dropped.source, setup);
  if (later?.outcome === 'plugin') {
    notes.push(`the controller removes the empty ${dropped!.block} block, and "${later.plugin!.effectiveName}" then captures the source`);
  }
  const generatePaths = source.application.metadata.get('annotations', GENERATE_PATHS_ANNOTATION).text;
  if (choice.plugin && path !== undefined && generatePaths) {
    const streams = settingsOf(setup).streamsGeneratePaths;
    if (streams === 'yes') notes.push(`generate is sent only ${generateStream(path, generatePaths).root}, by manifest-generate-paths`);
    if (streams === 'no') notes.push('the whole repository is sent, because the repo-server is not set to use manifest-generate-paths');
  }
  return notes;
}
