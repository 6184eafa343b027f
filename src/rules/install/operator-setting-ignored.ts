import { PARAMS_CONFIG_MAP, PARAMS_VARIABLES } from '../../argocd/bases';
import { Rule } from '../rule';

export const operatorSettingIgnored: Rule = {
  id: 'operator-setting-ignored',
  severity: 'warning',
  summary: 'A plugin setting is in `argocd-cmd-params-cm`, `spec.cmdParams` or `spec.extraConfig` of an operator install.',
  why: 'The operator\'s repo-server reads none of them, so the setting keeps its default.',
  fix: 'Set the matching variable in `spec.repo.env`.',

  checkSetup({ repoServer, objects }, report) {
    if (repoServer?.form !== 'operator') return;
    const spec = repoServer.field.get('spec');
    const holders = [spec.get('cmdParams'), spec.get('extraConfig'), objects.find('ConfigMap', PARAMS_CONFIG_MAP)?.get('data')];
    const set = repoServer.mainContainer.get('env').items().map((entry) => entry.get('name').text);
    for (const { key, variable } of PARAMS_VARIABLES.filter((setting) => setting.key.includes('.plugin.') && !set.includes(setting.variable))) {
      const at = holders.map((holder) => holder?.get(key)).find((field) => field?.exists);
      if (!at) continue;
      report.fault({
        at,
        related: [repoServer.field],
        message: `The operator does not pass ${key} to the repo-server, so it has no effect.`,
        fix: `Set ${variable} in spec.repo.env.`,
      });
    }
  },
};
