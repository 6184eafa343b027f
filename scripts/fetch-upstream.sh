#!/usr/bin/env bash
# Builds the folder of upstream manifests that the end-to-end tests read from ARGOCD_UPSTREAM_DIR.
# Needs git and helm. ARGO_CD_URL, ARGO_HELM_URL and ARGOCD_OPERATOR_URL name other places to fetch from.
set -euo pipefail

if (($# != 1)) || [[ $1 == -* ]]; then
  echo 'usage: fetch-upstream.sh DIR' >&2
  exit 2
fi
out=$1

: "${ARGO_CD_URL:=https://github.com/argoproj/argo-cd.git}"
: "${ARGO_HELM_URL:=https://github.com/argoproj/argo-helm.git}"
: "${ARGOCD_OPERATOR_URL:=https://github.com/argoproj-labs/argocd-operator.git}"

PATH=${CMP_TOOLS_DIR:-$HOME/.cache/cdk8s-argocd-cmp/tools}/current/bin:$PATH
for program in git helm; do
  command -v "$program" >/dev/null || { echo "fetch-upstream: $program is not on PATH." >&2; exit 1; }
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
checkout=$work/checkout

# fetch URL TAG PATH...: checks out only those paths, and downloads no other file.
fetch() {
  echo "fetch-upstream: $2 of $1" >&2
  rm -rf "$checkout"
  # Without these settings git may still be packing in the background when the checkout is removed.
  git clone --config gc.auto=0 --config maintenance.auto=false \
    --quiet --depth=1 --filter=blob:none --no-checkout --branch "$2" "$1" "$checkout"
  git -C "$checkout" checkout --quiet HEAD -- "${@:3}"
}

# copy UPSTREAM_PATH FOLDER [NAME]
copy() {
  mkdir -p "$out/$2"
  cp "$checkout/$1" "$out/$2/${3:-${1##*/}}"
}

# The versions are those of test/e2e/support/upstream.ts.
for tag in v2.5.11 v2.8.21 v2.12.3 v2.14.21 v3.1.9 v3.4.3 v3.5.1; do
  fetch "$ARGO_CD_URL" "$tag" manifests/namespace-install.yaml manifests/crds
  copy manifests/namespace-install.yaml "argo-cd/$tag"
  [[ $tag == v2.12.3 || $tag == v3.4.3 ]] || continue
  for crd in application applicationset appproject; do
    copy "manifests/crds/$crd-crd.yaml" "argo-cd/$tag/crds"
  done
done

for tag in argo-cd-5.19.15 argo-cd-10.1.1; do
  fetch "$ARGO_HELM_URL" "$tag" charts/argo-cd
  copy charts/argo-cd/values.yaml "argo-helm/$tag"
  chart=$checkout/charts/argo-cd
  # Its one dependency, redis-ha, is off by default and would have to be downloaded.
  awk '/^[^ ]/ { skip = /^dependencies:/ } !skip' "$chart/Chart.yaml" >"$work/Chart.yaml"
  mv "$work/Chart.yaml" "$chart/Chart.yaml"
  helm template argocd "$chart" --namespace argocd --set crds.install=false --kube-version 1.31.0 >"$out/argo-helm/$tag/rendered.yaml"
done

fetch "$ARGOCD_OPERATOR_URL" v0.18.0 config/crd/bases/argoproj.io_argocds.yaml
copy config/crd/bases/argoproj.io_argocds.yaml argocd-operator/v0.18.0 argocd-crd.yaml

echo "export ARGOCD_UPSTREAM_DIR=$(cd "$out" && pwd)"
