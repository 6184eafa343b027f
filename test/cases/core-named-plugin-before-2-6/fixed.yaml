apiVersion: v1
kind: ConfigMap
metadata:
  name: render-plugins-0b3d65b50b
  namespace: argo-cd
data:
  vault-helm.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: vault-helm
    spec:
      discover:
        fileName: vault.marker
      init:
        command: [helm, dependency, update]
      generate:
        command: [/bin/bash]
        args:
          - -c
          - |
            set -euo pipefail
            helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS" |
              argocd-vault-plugin generate -
---
apiVersion: argoproj.io/v1alpha1
kind: ArgoCD
metadata:
  name: argocd
  namespace: argo-cd
spec:
  version: v2.5.11
  repo:
    initContainers:
    - name: get-argocd-vault-plugin
      image: curlimages/curl:8.10.1
      command:
      - sh
      - -c
      args:
      - |
        set -eu
        curl -fsSL -o /tools/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
        echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /tools/argocd-vault-plugin" | sha256sum -c -
        chmod +x /tools/argocd-vault-plugin
      securityContext:
        runAsUser: 999
      volumeMounts:
      - {name: tools, mountPath: /tools}
    sidecarContainers:
    - name: vault-helm
      image: quay.io/argoproj/argocd:v2.5.11
      command:
      - /var/run/argocd/argocd-cmp-server
      env:
      - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
      - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
      - {name: HELM_DATA_HOME, value: /tmp/helm/data}
      - {name: AVP_TYPE, value: awssecretsmanager}
      - {name: AWS_REGION, value: eu-west-1}
      securityContext:
        runAsUser: 999
      volumeMounts:
      - {name: var-files, mountPath: /var/run/argocd}
      - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
      - name: render-plugins
        mountPath: /home/argocd/cmp-server/config/plugin.yaml
        subPath: vault-helm.yaml
      - {name: vault-helm-tmp, mountPath: /tmp}
      - name: tools
        mountPath: /usr/local/bin/argocd-vault-plugin
        subPath: argocd-vault-plugin
    volumes:
    - name: render-plugins
      configMap:
        name: render-plugins-0b3d65b50b
    - {name: vault-helm-tmp, emptyDir: {}}
    - {name: tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: webhooks
  namespace: argo-cd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: deploy/webhooks
    plugin: {}
  destination:
    namespace: webhooks
