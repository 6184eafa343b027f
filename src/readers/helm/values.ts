import { mentionsPluginServer } from '../../analysis/misplaced-keys';
import { versionOfChart } from '../../argocd/chart-versions';
import { ArgoVersion } from '../../argocd/version';
import { Field, isRecord } from '../../model/field';
import { resolveFrom } from '../origins';
import { Pool } from '../pool';

const SEARCH_DEPTH = 5;
const CHART_NAME = /(^|\/)argo-cd$/;

/** Bitnami publishes another chart of this name, whose values differ. */
export function isArgoChart(chart?: string, repository?: string): boolean {
  return CHART_NAME.test(chart ?? '') && !/bitnami/.test(`${chart} ${repository}`);
}

/** What the Chart.yaml beside a values file says of its dependency on the argo-cd chart. */
export function umbrellaBeside(values: Field, pool: Pool): { umbrellaKey?: string; baseVersion?: ArgoVersion } {
  const dependencies = pool.peek(resolveFrom(values, 'Chart.yaml'))?.[0]?.get('dependencies').items();
  const chart = dependencies?.find((entry) => isArgoChart(entry.get('name').text, entry.get('repository').text));
  return chart ? { umbrellaKey: chart.get('alias').text ?? chart.get('name').text, baseVersion: versionOfChart(String(chart.get('version').value)) } : {};
}

export function declaresPlugin(field: Field): boolean {
  return field.exists && JSON.stringify(field.value).includes('ConfigManagementPlugin');
}

function looksLikeValues(field: Field): boolean {
  const { value } = field;
  if (!isRecord(value)) return false;
  return Object.keys(value).some((key) => /^repo[-_]?server$/i.test(key) && isRecord(value[key]))
    || ['cmp', 'cm', 'params'].some((key) => isRecord(field.get('configs', key).value))
    || field.get('server', 'config', 'configManagementPlugins').exists
    || declaresPlugin(field.get('extraObjects'))
    || mentionsPluginServer(field.get('extraContainers'))
    || (field.key === 'argo-cd' && isRecord(value.global));
}

/** Values may be written both beside and under an umbrella key. A rule reports the half that Helm ignores; here both count. */
export function withNestedValues(root: Field): Field[] {
  return [root, ...root.entries().filter(([key, part]) => /^argo-?cd$/i.test(key) && looksLikeValues(part)).map(([, part]) => part)];
}

/** The chart's values within a document: at its top, or under an umbrella chart's key at any depth. */
export function valuesWithin(field: Field, depth: number = 0): Field[] {
  if (looksLikeValues(field)) return withNestedValues(field);
  if (depth === SEARCH_DEPTH) return [];
  const parts = [...field.items(), ...field.entries().map(([, part]) => part)];
  return parts.flatMap((part) => (typeof part.value === 'object' ? valuesWithin(part, depth + 1) : []));
}
