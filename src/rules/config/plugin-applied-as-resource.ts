import { PLUGIN_KIND } from '../../argocd/plugin-config';
import { Field } from '../../model/field';
import { Setup } from '../../model/setup';
import { Rule } from '../rule';

const APPLIED_KINDS = ['ConfigMap', 'Secret', 'ServiceAccount', 'Service', 'Deployment', 'Role', 'RoleBinding', 'AppProject'];

/** Alone in a file, a plugin.yaml may be meant for an image or a generator. Among Kubernetes objects it gets applied. */
export function isApplied(plugin: Field, setup: Setup): boolean {
  if (plugin.document.embeddedIn || !setup.objects.ofKind(PLUGIN_KIND).some((object) => object.value === plugin.value)) return false;
  const isBeside = (field: Field | undefined): boolean => field?.document.origin === plugin.document.origin;
  return plugin.path.length > 0
    || isBeside(setup.repoServer?.field)
    || setup.applications.some((application) => isBeside(application.field))
    || APPLIED_KINDS.some((kind) => setup.objects.ofKind(kind).some(isBeside));
}

export const pluginAppliedAsResource: Rule = {
  id: 'plugin-applied-as-resource',
  severity: 'error',
  summary: 'A ConfigManagementPlugin stands among the manifests as if it were a custom resource.',
  why: 'There is no such CRD, so the cluster rejects it, and no sidecar reads it.',
  fix: 'Put the document in a ConfigMap and mount it in the sidecar.',

  checkSetup(setup, report) {
    for (const plugin of setup.objects.ofKind(PLUGIN_KIND).filter((object) => isApplied(object, setup))) {
      report.fault({
        at: plugin.get('kind'),
        message: `${PLUGIN_KIND} "${plugin.get('metadata', 'name').text ?? ''}" is written as a Kubernetes object, but there is no such CRD. `
          + 'Applying it fails with "no matches for kind", and no sidecar reads it.',
        fix: 'Make it the text of a ConfigMap key, and mount that key in the sidecar at /home/argocd/cmp-server/config/plugin.yaml.',
      });
    }
  },
};
