configs:
  cmp:
    create: true
    plugins:
      helm-render:
        generate:
          command:
          - bash
          - -c
          - |
            set -euo pipefail
            helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS"
        init:
          command:
          - helm
          - dependency
          - update
global:
  image:
    tag: v2.11.7
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: inventory
  namespace: argocd
spec:
  destination:
    namespace: inventory
  source:
    path: clusters/prod/inventory
    plugin:
      name: helm-render
    repoURL: git@git.example.net:infra/apps.git
