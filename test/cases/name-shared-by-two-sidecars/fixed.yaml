apiVersion: v1
kind: ConfigMap
metadata:
  name: plugin-config
  namespace: argocd
data:
  render-basic.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: render
    spec:
      generate:
        command:
          - kustomize
        args:
          - build
          - .
  render-secrets.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: render-secrets
    spec:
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
  selector:
    matchLabels:
      app.kubernetes.io/name: argocd-repo-server
  template:
    metadata:
      annotations:
        checksum/plugin-config: e975b64b726396bc9190d976936c65af89cf97f1cd6ceb84af949edb4ea264f7
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.8.4
        command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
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
      - name: argocd-repo-server
        image: quay.io/argoproj/argocd:v2.8.4
        args:
        - /usr/local/bin/argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: gpg-keyring, mountPath: /app/config/gpg/keys}
        - {name: tmp, mountPath: /tmp}
        - {name: helm-working-dir, mountPath: /helm-working-dir}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
      - name: render-basic
        image: quay.io/argoproj/argocd:v2.8.4
        command:
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: plugin-files
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: render-basic.yaml
        - {name: render-basic-tmp, mountPath: /tmp}
      - name: render-secrets
        image: quay.io/argoproj/argocd:v2.8.4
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
        - name: plugin-files
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: render-secrets.yaml
        - {name: render-secrets-tmp, mountPath: /tmp}
        - name: tools
          mountPath: /usr/local/bin/argocd-vault-plugin
          subPath: argocd-vault-plugin
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: plugin-files
        configMap:
          name: plugin-config
      - {name: render-basic-tmp, emptyDir: {}}
      - {name: render-secrets-tmp, emptyDir: {}}
      - {name: tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: search
  namespace: argocd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: apps/search
    plugin:
      name: render
  destination:
    namespace: search
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: db-access
  namespace: argocd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: overlays/db-access
    plugin:
      name: render-secrets
  destination:
    namespace: db-access
