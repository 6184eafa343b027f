import { Field } from './field';
import { ImageFacts } from '../argocd/images';

/** `unknown` when the input cannot tell. It never grounds an error. */
export type Answer = 'yes' | 'no' | 'unknown';

/** One container of the repo-server's pod, and what it can see when it runs. */
export interface Container {
  readonly field: Field;
  readonly name: string;
  readonly role: 'repo-server' | 'sidecar' | 'init' | 'other';
  readonly image?: string;
  /** Undefined for an image that we know nothing about. */
  readonly imageFacts?: ImageFacts;
  /** `command` followed by `args`, after Helm's escapes and the kubelet's `$(VAR)` and `$$`. */
  readonly argv: readonly Field[];
  /** From the container, the pod or the image. Undefined when unknown or assigned by the platform. */
  readonly uid?: number;
  readonly mounts: readonly Mount[];

  variable(name: string): Variable;
  /** What is at an absolute path: from a mount, from what an init container wrote, or from the image. */
  file(path: string): ContainerFile;
  /** Looks a bare name up on the container's PATH. */
  program(name: string): ContainerFile;
  isWritable(path: string): Answer;
  /** The innermost mount that holds an absolute path. */
  mountOf(path: string): Mount | undefined;
}

export interface Mount {
  readonly field: Field;
  readonly path: string;
  readonly subPath?: string;
  readonly volumeName: string;
  /** Undefined when the pod declares no such volume. */
  readonly volume?: Field;
}

export interface Variable {
  readonly set: Answer;
  /** Undefined when it comes from something that the input does not hold. Never taken from a Secret. */
  readonly value?: string;
  readonly field?: Field;
}

export interface ContainerFile {
  readonly exists: Answer;
  readonly path: string;
  readonly isDirectory?: boolean;
  readonly executable: Answer;
  /** The text, when the input holds it. */
  readonly content?: Field;
  /** Undefined for a file of the image. */
  readonly mount?: Mount;
}
