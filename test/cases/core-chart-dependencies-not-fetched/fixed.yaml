apiVersion: v1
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
        command:
          - bash
          - -c
          - |
            set -euo pipefail
            helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS" |
              argocd-vault-plugin generate -
      init:
        command:
          - helm
          - dependency
          - update
kind: ConfigMap
metadata:
  name: argocd-plugins
  namespace: argocd
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
  namespace: argocd
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: argocd-repo-server
  template:
    metadata:
      annotations:
        checksum/plugin-config: 4253d86a72e0a8535814de80d33f48b01eb115c266619d637ef845594db7c903
    spec:
      containers:
      - command:
        - argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        image: quay.io/argoproj/argocd:v2.5.10
        name: argocd-repo-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /app/config/gpg/keys, name: gpg-keyring}
        - {mountPath: /tmp, name: tmp}
        - {mountPath: /helm-working-dir, name: helm-working-dir}
        - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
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
          name: cmp-config
          subPath: vault-helm.yaml
        - {mountPath: /tmp, name: vault-helm-tmp}
        - mountPath: /usr/local/bin/argocd-vault-plugin
          name: custom-tools
          subPath: argocd-vault-plugin
      initContainers:
      - command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        image: quay.io/argoproj/argocd:v2.5.10
        name: copyutil
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
      - args:
        - wget -q -O /custom-tools/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64 && echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /custom-tools/argocd-vault-plugin" | sha256sum -c - && chmod +x /custom-tools/argocd-vault-plugin
        command:
        - sh
        - -c
        image: alpine:3.20.3
        name: get-argocd-vault-plugin
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /custom-tools, name: custom-tools}
      volumes:
      - emptyDir: {}
        name: gpg-keyring
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: helm-working-dir
      - emptyDir: {}
        name: var-files
      - emptyDir: {}
        name: plugins
      - configMap:
          name: argocd-plugins
        name: cmp-config
      - emptyDir: {}
        name: vault-helm-tmp
      - emptyDir: {}
        name: custom-tools
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: storefront
  namespace: argocd
spec:
  destination:
    namespace: storefront
  source:
    path: k8s/storefront
    plugin: {}
    repoURL: https://git.example.com/platform/gitops.git
