#!/usr/bin/env bash
# Installs the package outside the checkout, from a tarball and from a Git URL, and uses it as a new user would.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CDK8S_CHECK_UPGRADE=false

try_out() {
  local package=$1 app
  app=$(mktemp -d -p "$work")
  cd "$app"
  npm init -y >/dev/null
  npm install --no-audit --no-fund --loglevel=error "$package" cdk8s cdk8s-plus-28 constructs cdk8s-cli@2.207.60 tsx
  node --input-type=module -e "import { CmpPlugin } from 'cdk8s-argocd-cmp'; if (!CmpPlugin[Symbol.for('jsii.rtti')]) process.exit(1);"
  node -e "require('node:assert').throws(() => require('cdk8s-argocd-cmp').Command.pipeline(['helm']), /must be a Step,/);"
  for example in "$repo"/examples/*/cdk8s.yaml; do
    cp -R "$(dirname "$example")" example
    (cd example && npx cdk8s synth >/dev/null && npx cdk8s-argocd-cmp check dist --repo repo --strict | tail -n 1)
    rm -rf example
  done
}

(cd "$repo" && npm pack --loglevel=error --pack-destination "$work" >/dev/null)
try_out "$work"/cdk8s-argocd-cmp-*.tgz
try_out "git+file://$repo"
