import { subject, written } from './wording';
import { containersOf } from '../../analysis/containers';
import { Rule } from '../rule';

export const imageMissing: Rule = {
  id: 'image-missing',
  severity: 'error',
  summary: 'A container has no image.',
  why: 'Kubernetes rejects the Deployment. A patch that misnames an existing container adds a new one with no image.',
  fix: 'Give the container an image, or the name of the container that the patch is meant for.',

  checkSetup(setup, report) {
    const containers = containersOf(setup);
    const main = containers.find((container) => container.role === 'repo-server');
    for (const container of containers) {
      if (container.image !== undefined || !container.whole || container.field.get('image').value) continue;
      const meansMain = main !== undefined && main !== container && container.name.includes('repo-server');
      report.fault({
        at: written(setup, container.field.get('name'), container.field),
        message: `${subject(container)} has no image${meansMain ? `: the repo-server's own container is "${main.name}", so this adds a new one` : ''}. Kubernetes rejects the Deployment.`,
        fix: meansMain ? `Name it "${main.name}".` : 'Add "image".',
      });
    }
  },
};
