apiVersion: v1
kind: ConfigMap
metadata:
  name: repo-server-cmp
  namespace: argocd
data:
  plugin.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: vault-kustomize
    spec:
      discover:
        find:
          command:
          - find
          - .
          - -maxdepth
          - '1'
          - -name
          - vault.marker
      generate:
        command:
        - /bin/bash
        args:
        - -c
        - |
          set -euo pipefail
          kustomize build . | argocd-vault-plugin generate -
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
  namespace: argocd
spec:
  template:
    metadata:
      annotations:
        checksum/plugin-config: f9f79d704a402555d9d0a30ac57b9277fef7dc5a2714389d511eba1a6c20b647
    spec:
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
      containers:
      - name: vault-kustomize
        image: quay.io/argoproj/argocd:v2.9.3
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: AVP_TYPE, value: awssecretsmanager}
        - {name: AWS_REGION, value: eu-west-1}
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-config
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
        - {name: vault-kustomize-tmp, mountPath: /tmp}
        - name: tools
          mountPath: /usr/local/bin/argocd-vault-plugin
          subPath: argocd-vault-plugin
      volumes:
      - name: cmp-config
        configMap:
          name: repo-server-cmp
      - {name: vault-kustomize-tmp, emptyDir: {}}
      - {name: tools, emptyDir: {}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
data:
  kustomize.buildOptions: --load-restrictor LoadRestrictionsNone
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: reports
  namespace: argocd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: apps/reports
    plugin: {}
  destination:
    namespace: reports
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: bootstrap
  namespace: argocd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: bootstrap/core
  destination:
    namespace: bootstrap
