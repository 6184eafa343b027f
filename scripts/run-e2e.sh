#!/usr/bin/env bash
# Runs the end-to-end tests where only loopback exists and no process can outlive the run.
#   run-e2e.sh [JEST_ARGUMENT...]
#   run-e2e.sh --exec COMMAND...    runs COMMAND there instead of jest
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

unavailable() {
  if [[ ${CI:-} == true ]]; then
    echo "run-e2e: $1" >&2
    exit 1
  fi
  echo "run-e2e: SKIPPED, no test ran: $1" >&2
  exit 0
}

[[ $(uname -s) == Linux ]] || unavailable 'the end-to-end tests need Linux.'

status=0
CMP_TOOLS_DIR=$(bash scripts/install-tools.sh) || status=$?
((status != 3)) || unavailable 'the programs are not installed, and micromamba is missing.'
((status == 0)) || exit "$status"
export CMP_TOOLS_DIR

if [[ -z ${ARGOCD_UPSTREAM_DIR:-} && -d ../shared/upstream ]]; then
  ARGOCD_UPSTREAM_DIR=$(realpath ../shared/upstream)
  export ARGOCD_UPSTREAM_DIR
fi

isolate=("$CMP_TOOLS_DIR/current/bin/bwrap" --dev-bind / / --unshare-net --unshare-pid --proc /proc --die-with-parent --)
"${isolate[@]}" true || unavailable 'bubblewrap cannot create namespaces on this machine.'

if [[ ${1:-} == --exec ]]; then
  shift
else
  # The cache is named because its default place is TMPDIR, which does not outlast the run.
  set -- node_modules/.bin/jest --config test/e2e/jest.config.json --cacheDirectory node_modules/.cache/jest-e2e "$@"
fi

# Containers run under other uids, and must be able to read the files that tests write.
umask 022
scratch=$(mktemp -d -t cmp-e2e.XXXXXX)
trap 'chmod -R u+rwX "$scratch"; rm -rf "$scratch"' EXIT

unset {http,https,all,no}_proxy {HTTP,HTTPS,ALL,NO}_PROXY
TMPDIR=$scratch "${isolate[@]}" "$@"
