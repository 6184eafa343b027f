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
repoServer:
  extraContainers:
  - command:
    - /var/run/argocd/argocd-cmp-server
    env:
    - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
    - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
    - {name: HELM_DATA_HOME, value: /tmp/helm/data}
    image: quay.io/argoproj/argocd:v2.11.7
    name: helm-render
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      runAsUser: 999
      seccompProfile:
        type: RuntimeDefault
    volumeMounts:
    - {mountPath: /var/run/argocd, name: var-files}
    - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
    - mountPath: /home/argocd/cmp-server/config/plugin.yaml
      name: argocd-cmp-cm
      subPath: helm-render.yaml
    - {mountPath: /tmp, name: helm-render-tmp}
  volumes:
  - configMap:
      name: argocd-cmp-cm
    name: argocd-cmp-cm
  - emptyDir: {}
    name: helm-render-tmp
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
