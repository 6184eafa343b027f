import { applyCommand } from './file-commands';
import { serverArgv } from './launch';
import { PodContainer } from './pod-container';
import { Run, runsOf } from './runs';
import { Workspace } from './workspace';
import { Container } from '../../model/container';

/** A file or directory that a container's command makes. */
export interface Write {
  readonly path: string;
  readonly run: Run;
}

const writes = new WeakMap<Container, readonly Write[]>();

export function writesOf(container: Container): readonly Write[] {
  return writes.get(container) ?? [];
}

/** Records what a container writes before the plugin server runs. What we cannot follow makes its writable files unknown. */
export function applyStartUp(container: PodContainer): void {
  // The repo-server writes nothing that a plugin needs.
  if (container.role === 'repo-server') return;
  const imageDirectory = container.imageFacts?.family === 'argocd' ? container.imageFacts.home : undefined;
  const start = container.field.get('workingDir').text ?? imageDirectory ?? '/';
  writes.set(container, runsOf(container).flatMap((run) => {
    const workspace = new Workspace(container.files, start, run.directory);
    for (const { path, content } of run.outputs) workspace.create(path, content);
    const cannotRun = container.role === 'sidecar' && run.argv[0].startsWith('/') && workspace.file(run.argv[0]).exists === 'no';
    if (!cannotRun && !serverArgv(run, container)) applyCommand(run.argv, workspace);
    return workspace.made.map((path) => ({ path, run }));
  }));
  if (container.field.get('lifecycle', 'postStart').exists) container.files.blur('/');
}
