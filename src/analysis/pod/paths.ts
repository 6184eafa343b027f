import { posix } from 'node:path';

/** An absolute path without `.`, `..` or a trailing slash. */
export function absolute(path: string, directory: string = '/'): string {
  return posix.resolve('/', directory, path);
}

export function isWithin(path: string, directory: string): boolean {
  return path === directory || directory === '/' || path.startsWith(`${directory}/`);
}

/** Whether some other tool still has to fill in part of a string: Helm, Terraform, the kubelet or a secret injector. */
export function hasPlaceholder(text: string): boolean {
  return /\{\{|\$[{(]|<[\w:/#.-]+>/.test(text);
}
