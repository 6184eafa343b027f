import { EnvJson, MountJson } from './kubernetes';
import { Volumes } from './volumes';
import { ASK_PASS_VARIABLE, KNOWN_HOSTS_DIR, SERVER_BINARY, TLS_CERTS_DIR } from '../argocd/paths';

const ASK_PASS_DIR = '/var/run/argocd-ask-pass';

/** By default the askpass socket is in the repo-server's /tmp, beside every cloned repository. This moves it to a volume of its own. */
export const ASK_PASS_ENV: EnvJson = { name: ASK_PASS_VARIABLE, value: `${ASK_PASS_DIR}/ask-pass.sock` };

export function askPassMount(volumes: Volumes): MountJson {
  return { name: volumes.add('cmp-git', 'ask-pass', { emptyDir: {} }), mountPath: ASK_PASS_DIR };
}

/** What a sidecar needs before Git can use the credentials that Argo CD lends it. */
export function gitCredentialMounts(volumes: Volumes): MountJson[] {
  const trusted = (label: string, configMap: string, mountPath: string): MountJson =>
    ({ name: volumes.add('cmp-git', label, { configMap: { name: configMap, optional: true } }), mountPath, readOnly: true });
  return [
    askPassMount(volumes),
    trusted('known-hosts', 'argocd-ssh-known-hosts-cm', KNOWN_HOSTS_DIR),
    trusted('tls-certs', 'argocd-tls-certs-cm', TLS_CERTS_DIR),
  ];
}

/**
 * Git runs `argocd` to ask for credentials. In another image, the plugin server's binary can play that part.
 * The script passes on the name that it was run by, since an image built on Argo CD's links its other programs to `argocd`.
 */
export const ASK_PASS_HELPER = {
  owner: 'provideGitCreds',
  scripts: { argocd: `#!/bin/sh\nexport ARGOCD_BINARY_NAME="\${ARGOCD_BINARY_NAME:-\${0##*/}}"\nexec ${SERVER_BINARY} "$@"\n` },
};

/** Argo CD lends a repository's credentials but not its CA, which it keeps in a file named after the host. */
export const TRUST_REPOSITORY_CA = [
  'host=${ARGOCD_APP_SOURCE_REPO_URL-}; host=${host#*://}; host=${host%%/*}; host=${host##*@}',
  `if [ -f "${TLS_CERTS_DIR}/\${host%%:*}" ]; then export GIT_SSL_CAINFO="${TLS_CERTS_DIR}/\${host%%:*}"; fi`,
];
