import { launchOf } from './launch';
import { absolute } from './paths';
import { CONFIG_DIR } from '../../argocd/paths';
import { Container, ContainerFile } from '../../model/container';
import { Field } from '../../model/field';
import { memoize } from '../../model/memo';
import { parseEmbedded } from '../../yaml/parse';

/** The plugin.yaml that a sidecar reads. */
export interface SidecarConfig {
  readonly file: ContainerFile;
  /** Undefined when the input does not hold the text, or the text is not YAML. */
  readonly root?: Field;
  /** Why the text is not YAML. */
  readonly error?: string;
  readonly errorOffset?: number;
}

export const configOf = memoize((sidecar: Container): SidecarConfig => {
  const { flags } = launchOf(sidecar);
  const directory = flags.has('config-dir-path') ? flags.get('config-dir-path') : CONFIG_DIR;
  if (!directory?.startsWith('/')) return { file: { exists: 'unknown', executable: 'unknown', path: 'plugin.yaml' } };
  const file = sidecar.file(absolute('plugin.yaml', directory));
  return { file, ...(file.content && parseEmbedded(file.content)) };
});
