apiVersion: v1
data:
  plugin.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: vault-yaml
    spec:
      generate:
        command:
          - argocd-vault-plugin
          - generate
          - .
kind: ConfigMap
metadata:
  name: cmp-plugins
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
        checksum/plugin-config: b8db1dfd368230b582b408dd5bfeca7fa0220b96596547c90a1c58c44385eca3
    spec:
      containers:
      - command:
        - argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        image: quay.io/argoproj/argocd:v2.7.14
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
        image: quay.io/argoproj/argocd:v2.7.14
        name: vault-yaml
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
        - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
        - mountPath: /home/argocd/cmp-server/config/plugin.yaml
          name: cmp-config
          subPath: plugin.yaml
        - {mountPath: /tmp, name: vault-yaml-tmp}
        - mountPath: /usr/local/bin/argocd-vault-plugin
          name: custom-tools
          subPath: argocd-vault-plugin
      initContainers:
      - command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        image: quay.io/argoproj/argocd:v2.7.14
        name: copyutil
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
      - args:
        - |
          set -eu
          curl --fail --silent --show-error --location --output /custom-tools/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
          echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /custom-tools/argocd-vault-plugin" | sha256sum -c -
          chmod +x /custom-tools/argocd-vault-plugin
        command:
        - sh
        - -c
        image: registry.access.redhat.com/ubi9/ubi:9.4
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
          name: cmp-plugins
        name: cmp-config
      - emptyDir: {}
        name: vault-yaml-tmp
      - emptyDir: {}
        name: custom-tools
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: search
  namespace: argocd
spec:
  destination:
    namespace: search
  source:
    path: k8s/search
    repoURL: https://scm.example.org/ops/deployments.git
