import { namedPlugins } from './users';
import { pluginsOf } from '../../analysis/plugins';
import { configField, decodePlugin } from '../../analysis/pod/plugin-yaml';
import { pluginTextsOf } from '../../analysis/pod/sidecar-config';
import { PLUGIN_KIND } from '../../argocd/plugin-config';
import { Rule } from '../rule';

export const pluginDocumentIgnored: Rule = {
  id: 'plugin-document-ignored',
  severity: 'error',
  summary: 'A plugin.yaml holds more than one plugin.',
  why: 'The server reads only the first YAML document, so the others never exist. It is a warning when no Application names them.',
  fix: 'Give each plugin its own file and its own sidecar.',

  checkSetup(setup, report) {
    for (const root of pluginTextsOf(setup).flatMap(({ all }) => all.slice(1))) {
      if (configField(root, 'kind').text !== PLUGIN_KIND) continue;
      const name = decodePlugin(root, 'unmounted').effectiveName;
      const missed = namedPlugins(setup).has(name) && !pluginsOf(setup).registered.some((plugin) => plugin.effectiveName === name);
      report.fault({
        at: configField(root, 'metadata', 'name'),
        message: `Plugin "${name}" is not the first document of its plugin.yaml, so the server never reads it.`,
        fix: 'Move it to a ConfigMap key of its own, and run it in a sidecar of its own.',
        severity: missed ? 'error' : 'warning',
      });
    }
  },
};
