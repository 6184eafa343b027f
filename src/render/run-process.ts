import { spawn } from 'node:child_process';

/** Argo CD's limit on a plugin's answer. */
const MAX_OUTPUT_BYTES = 100 * 1024 * 1024;
const MAX_STDERR_LENGTH = 64 * 1024;

export interface ProcessOptions {
  readonly cwd: string;
  /** The whole environment. Nothing is inherited. */
  readonly env: Readonly<Record<string, string>>;
  readonly timeoutSeconds: number;
  readonly signal?: AbortSignal;
}

export interface ProcessResult {
  /** Why the command did not come to its own end. */
  readonly problem?: 'not-found' | 'not-started' | 'timeout' | 'too-much-output' | 'aborted';
  readonly status: number;
  readonly stdout: string;
  /** The end of it. */
  readonly stderr: string;
}

/** Runs an argv as the plugin server does: no shell, no input, and a process group of its own that ends with it. */
export function runProcess([program, ...args]: readonly string[], { cwd, env, timeoutSeconds, signal }: ProcessOptions): Promise<ProcessResult> {
  return new Promise((resolve) => {
    const stdout: Buffer[] = [];
    let [size, stderr] = [0, ''];
    let problem: ProcessResult['problem'];
    if (signal?.aborted) return resolve({ problem: 'aborted', status: 1, stdout: '', stderr });
    if ([program, ...args, ...Object.entries(env).flat()].some((text) => text.includes('\0')) || !program) {
      return resolve({ problem: 'not-started', status: 1, stdout: '', stderr });
    }

    const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], detached: true });
    const stop = (why: ProcessResult['problem']): void => {
      problem ??= why;
      killGroup(child.pid);
      // A process that has left the group could keep the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const onAbort = (): void => stop('aborted');
    const timer = setTimeout(() => stop('timeout'), timeoutSeconds * 1000);
    signal?.addEventListener('abort', onAbort);

    child.stdout.on('data', (chunk: Buffer) => ((size += chunk.length) > MAX_OUTPUT_BYTES ? stop('too-much-output') : stdout.push(chunk)));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-MAX_STDERR_LENGTH)));
    child.on('error', (error: NodeJS.ErrnoException) => stop(error.code === 'ENOENT' ? 'not-found' : 'not-started'));
    child.on('close', (status) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
      killGroup(child.pid);
      resolve({ problem, status: status ?? 1, stdout: Buffer.concat(stdout).toString(), stderr });
    });
  });
}

function killGroup(leader: number | undefined): void {
  try {
    if (leader !== undefined) process.kill(-leader, 'SIGKILL');
  } catch {
    // The group has ended by itself.
  }
}
