apiVersion: v1
data:
  vault-yaml.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: vault-yaml
    spec:
      generate:
        command: [argocd-vault-plugin, generate, .]
kind: ConfigMap
metadata:
  name: cmp-plugins
  namespace: gitops
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
  namespace: gitops
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: argocd-repo-server
  template:
    metadata:
      annotations:
        checksum/plugin-config: ea798d7fa53dc377fe6746d2cb06f4ad26e9836d43626df5e66236e1430cb364
    spec:
      containers:
      - args:
        - /usr/local/bin/argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        image: quay.io/argoproj/argocd:v2.14.11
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
        - {name: AVP_TYPE, value: awssecretsmanager}
        - {name: AWS_REGION, value: eu-west-1}
        image: registry.access.redhat.com/ubi9/ubi:9.4
        name: vault-yaml
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
        - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
        - mountPath: /home/argocd/cmp-server/config/plugin.yaml
          name: cmp-config
          subPath: vault-yaml.yaml
        - {mountPath: /tmp, name: vault-yaml-tmp}
        - mountPath: /usr/local/bin/argocd-vault-plugin
          name: extra-bin
          subPath: argocd-vault-plugin
      initContainers:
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
          name: cmp-plugins
        name: cmp-config
      - emptyDir: {}
        name: vault-yaml-tmp
      - emptyDir: {}
        name: extra-bin
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: billing
  namespace: gitops
spec:
  destination:
    namespace: billing
  source:
    path: clusters/prod/billing
    plugin:
      name: vault-yaml
    repoURL: https://scm.example.org/ops/deployments.git
