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
            helm template "${ARGOCD_APP_NAME#*_}" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS"
        init:
          command:
          - helm
          - dependency
          - update
  params:
    application.namespaces: team-blue
extraObjects:
- apiVersion: argoproj.io/v1alpha1
  kind: AppProject
  metadata:
    name: team-blue
    namespace: argocd
  spec:
    destinations:
    - namespace: mailer
      server: https://kubernetes.default.svc
    sourceNamespaces:
    - team-blue
    sourceRepos:
    - https://git.example.com/platform/gitops.git
global:
  image:
    tag: v2.12.3
repoServer:
  extraContainers:
  - command:
    - /var/run/argocd/argocd-cmp-server
    env:
    - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
    - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
    - {name: HELM_DATA_HOME, value: /tmp/helm/data}
    image: quay.io/argoproj/argocd:v2.12.3
    name: helm-render
    securityContext:
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      runAsUser: 999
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
  name: mailer
  namespace: team-blue
spec:
  destination:
    namespace: mailer
    server: https://kubernetes.default.svc
  project: team-blue
  source:
    path: deploy/mailer
    plugin:
      name: helm-render
    repoURL: https://git.example.com/platform/gitops.git
    targetRevision: main
