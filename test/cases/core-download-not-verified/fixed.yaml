apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: reports
  namespace: argocd
spec:
  destination:
    namespace: reports
    server: https://kubernetes.default.svc
  source:
    path: clusters/prod/reports
    plugin:
      name: vault-helm
    repoURL: https://git.example.com/platform/gitops.git
---
apiVersion: v1
data:
  vault-helm.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: vault-helm
    spec:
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
        checksum/plugin-config: 253dc14573a8d1c14c2bb018ba3ee5501f190d084addcdf6db09169e7301d112
    spec:
      containers:
      - command:
        - argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        image: quay.io/argoproj/argocd:v2.6.7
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
        image: quay.io/argoproj/argocd:v2.6.7
        name: vault-helm
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
        - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
        - mountPath: /home/argocd/cmp-server/config/plugin.yaml
          name: plugin-files
          subPath: vault-helm.yaml
        - {mountPath: /tmp, name: vault-helm-tmp}
        - mountPath: /usr/local/bin/argocd-vault-plugin
          name: extra-bin
          subPath: argocd-vault-plugin
      initContainers:
      - command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        image: quay.io/argoproj/argocd:v2.6.7
        name: copyutil
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
      - args:
        - |
          set -eu
          wget -q -O /extra-bin/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
          echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /extra-bin/argocd-vault-plugin" | sha256sum -c -
          chmod +x /extra-bin/argocd-vault-plugin
        command:
        - sh
        - -c
        image: alpine:3.20.3
        name: get-argocd-vault-plugin
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /extra-bin, name: extra-bin}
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
          name: repo-server-cmp
        name: plugin-files
      - emptyDir: {}
        name: vault-helm-tmp
      - emptyDir: {}
        name: extra-bin
