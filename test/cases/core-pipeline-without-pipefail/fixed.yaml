extraObjects:
- apiVersion: v1
  data:
    vault-helm.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ConfigManagementPlugin
      metadata:
        name: vault-helm
      spec:
        discover:
          fileName: vault.marker
        generate:
          args:
          - |
            set -euo pipefail
            helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS" |
              argocd-vault-plugin generate -
          command: [bash, -c]
        init:
          command: [helm, dependency, update]
  kind: ConfigMap
  metadata:
    name: repo-server-cmp
    namespace: argocd
global:
  image:
    tag: v2.5.10
repoServer:
  extraContainers:
  - command:
    - /var/run/argocd/argocd-cmp-server
    env:
    - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
    - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
    - {name: HELM_DATA_HOME, value: /tmp/helm/data}
    - {name: AVP_TYPE, value: awssecretsmanager}
    - {name: AWS_REGION, value: eu-west-1}
    image: quay.io/argoproj/argocd:v2.5.10
    name: vault-helm
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {mountPath: /var/run/argocd, name: var-files}
    - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
    - mountPath: /home/argocd/cmp-server/config/plugin.yaml
      name: repo-server-cmp
      subPath: vault-helm.yaml
    - {mountPath: /tmp, name: vault-helm-tmp}
    - mountPath: /usr/local/bin/argocd-vault-plugin
      name: extra-bin
      subPath: argocd-vault-plugin
  initContainers:
  - args:
    - |
      set -eu
      curl -fsSL -o /extra-bin/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
      echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /extra-bin/argocd-vault-plugin" | sha256sum -c -
      chmod +x /extra-bin/argocd-vault-plugin
    command:
    - sh
    - -c
    image: curlimages/curl:8.10.1
    name: get-argocd-vault-plugin
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {mountPath: /extra-bin, name: extra-bin}
  podAnnotations:
    checksum/plugin-config: 86b9423d8fa7b1f7fafdf06a896c02d643112d48df610e9779f0b8473f6a3582
  volumes:
  - configMap:
      name: repo-server-cmp
    name: repo-server-cmp
  - emptyDir: {}
    name: vault-helm-tmp
  - emptyDir: {}
    name: extra-bin
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: billing
  namespace: argocd
spec:
  destination:
    namespace: billing
  source:
    path: services/billing
    plugin: {}
    repoURL: https://scm.example.org/ops/deployments.git
