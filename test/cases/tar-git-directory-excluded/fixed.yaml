global:
  image:
    tag: v2.14.11
configs:
  params:
    reposerver.plugin.tar.exclusions: docs/*
  cmp:
    create: true
    plugins:
      helm-render:
        init:
          command:
          - helm
          - dependency
          - update
        generate:
          command:
          - bash
          - -c
          - |
            set -euo pipefail
            stamp="$(git log -1 --format=%cI)"
            helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS" --set-string "commitTime=$stamp"
repoServer:
  extraContainers:
  - name: helm-render
    image: quay.io/argoproj/argocd:v2.14.11
    command:
    - /var/run/argocd/argocd-cmp-server
    env:
    - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
    - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
    - {name: HELM_DATA_HOME, value: /tmp/helm/data}
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {name: var-files, mountPath: /var/run/argocd}
    - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
    - name: argocd-cmp-cm
      mountPath: /home/argocd/cmp-server/config/plugin.yaml
      subPath: helm-render.yaml
    - {name: helm-render-tmp, mountPath: /tmp}
  volumes:
  - name: argocd-cmp-cm
    configMap:
      name: argocd-cmp-cm
  - {name: helm-render-tmp, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: portal
  namespace: argocd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: k8s/portal
    plugin:
      name: helm-render
  destination:
    namespace: portal
