import { quoted, volumesKey, written } from './wording';
import { containersOf } from '../../analysis/containers';
import { hasPlaceholder } from '../../analysis/pod/paths';
import { likelyKey } from '../../analysis/spelling';
import { Rule } from '../rule';

export const volumeNotDeclared: Rule = {
  id: 'volume-not-declared',
  severity: 'error',
  summary: 'A mount names a volume that the pod does not have.',
  why: 'Kubernetes rejects the Deployment, so the old pod, without the change, keeps running.',
  fix: 'Declare the volume, or correct its name.',

  checkSetup(setup, report) {
    const declared = setup.repoServer?.template.get('spec', 'volumes').items().map((volume) => volume.get('name').text ?? '{{') ?? [];
    const loose = containersOf(setup).flatMap((container) =>
      container.mounts.filter((mount) => !mount.volume && mount.volumeName !== '').map((mount) => ({ container, mount })));
    const names = new Set(loose.map(({ mount }) => mount.volumeName));
    // Only a patch that replaces the list can take away several of the base's own.
    const lost = new Set(loose.filter(({ mount }) => mount.field.document.assumed).map(({ mount }) => mount.volumeName));
    if (lost.size > 1 && setup.repoServer?.complete) {
      for (const name of lost) names.delete(name);
      report.fault({
        at: written(setup, setup.repoServer.template.get('spec', 'volumes')),
        message: `This replaces the pod's volumes, and so drops ${quoted([...lost])}, which are still mounted. Kubernetes rejects the Deployment.`,
        fix: 'Append each volume, with the path /spec/template/spec/volumes/- or a plain strategic merge.',
      });
    }
    for (const name of names) {
      const uses = loose.filter(({ mount }) => mount.volumeName === name);
      const at = written(setup, ...uses.map(({ mount }) => mount.field.get('name')));
      if (!setup.repoServer?.complete || [name, ...declared].some(hasPlaceholder)) {
        report.notChecked(`volume "${name}" may be declared outside the input`, at);
        continue;
      }
      const meant = likelyKey(name, declared);
      report.fault({
        at,
        message: `Volume "${name}" is mounted by ${quoted([...new Set(uses.map(({ container }) => container.name))])}, but the pod does not declare it. Kubernetes rejects the Deployment.`,
        fix: `Declare "${name}" in ${volumesKey(setup)}${meant ? `, or mount "${meant}"` : ''}.`,
      });
    }
  },
};
