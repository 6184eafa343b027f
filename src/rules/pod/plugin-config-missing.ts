import { posix } from 'node:path';
import { POD_UNREADY, quoted, subject, written } from './wording';
import { pluginsOf } from '../../analysis/plugins';
import { launchOf } from '../../analysis/pod/launch';
import { configOf } from '../../analysis/pod/sidecar-config';
import { sourcesOf } from '../../analysis/pod/volumes';
import { Container, ContainerFile } from '../../model/container';
import { Rule } from '../rule';

export const pluginConfigMissing: Rule = {
  id: 'plugin-config-missing',
  severity: 'error',
  summary: 'A sidecar has no plugin.yaml in its configuration directory.',
  why: `The file name is fixed. Without it the server exits at start, ${POD_UNREADY}.`,
  fix: 'Mount the ConfigMap key at /home/argocd/cmp-server/config/plugin.yaml, with `subPath`.',

  checkSetup(setup, report) {
    for (const sidecar of pluginsOf(setup).sidecars) {
      const { file } = configOf(sidecar);
      const { starts } = launchOf(sidecar);
      if (file.content || starts === 'no' || (file.emptySubPath && sidecar.whole)) continue;
      const at = written(setup, file.mount?.field, sidecar.field.get('volumeMounts'), sidecar.field.get('name'));
      // An entrypoint that we cannot see may name another directory.
      if (starts === 'unknown' || (file.exists !== 'no' && !file.isDirectory)) {
        report.notChecked(`the plugin.yaml of sidecar "${sidecar.name}" ${whereItIs(file)}`, at);
        continue;
      }
      const { cause, fix } = explain(file, sidecar);
      report.fault({ at, message: `${subject(sidecar)} has no file at ${file.path}: ${cause}. The server exits at start, ${POD_UNREADY}.`, fix });
    }
  },
};

function whereItIs({ mount }: ContainerFile): string {
  const [source] = mount?.volume ? sourcesOf(mount.volume) : [];
  if (source) return `is in ${source.kind} "${source.name.text}", which is not in the input`;
  return mount ? `is in volume "${mount.volumeName}", whose content is not known` : 'may be in its image';
}

function explain({ path, mount, isDirectory }: ContainerFile, sidecar: Container): { cause: string; fix: string } {
  const files = mount ? sidecar.filesIn(mount) : [];
  const bySubPath = `Mount the key at ${path} with "subPath: ${files.length === 1 ? files[0] : '<key>'}".`;
  if (isDirectory) return { cause: 'the mount there has no subPath, which makes it a directory', fix: bySubPath };
  if (mount) return { cause: `volume "${mount.volumeName}" holds ${files.length > 0 ? `only ${quoted(files)}` : 'nothing'}`, fix: bySubPath };
  const astray = sidecar.mounts.find((other) => posix.dirname(other.path) === posix.dirname(path) || posix.basename(other.path) === 'plugin.yaml');
  if (astray) return { cause: `the server reads no other path, such as ${astray.path}`, fix: `Change that mountPath to ${path}.` };
  return { cause: `nothing is mounted there, and image "${sidecar.image}" has none`, fix: `Put plugin.yaml in a ConfigMap. ${bySubPath}` };
}
