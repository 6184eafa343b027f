apiVersion: v1
kind: ConfigMap
metadata:
  name: plugin-config
  namespace: gitops
data:
  vault-helm.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: vault-helm
    spec:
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
        checksum/plugin-config: c1b720baffebb0b5f03360a8effe77e95ed6d97dd714853a23eba4d0ac145195
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.6.7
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
        image: alpine:3.20.3
        command:
        - sh
        - -c
        args:
        - |
          set -eu
          wget -q -O /extra-bin/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
          echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /extra-bin/argocd-vault-plugin" | sha256sum -c -
          chmod +x /extra-bin/argocd-vault-plugin
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: extra-bin, mountPath: /extra-bin}
      containers:
      - name: argocd-repo-server
        image: quay.io/argoproj/argocd:v2.6.7
        command:
        - argocd-repo-server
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
      - name: vault-helm
        image: quay.io/argoproj/argocd:v2.6.7
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
        - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
        - {name: HELM_DATA_HOME, value: /tmp/helm/data}
        - {name: AVP_TYPE, value: vault}
        - {name: AVP_AUTH_TYPE, value: k8s}
        - {name: AVP_K8S_ROLE, value: argocd}
        - name: VAULT_ADDR
          value: https://vault.example.com
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: plugin-config
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: vault-helm.yaml
        - {name: vault-helm-tmp, mountPath: /tmp}
        - name: extra-bin
          mountPath: /usr/local/bin/argocd-vault-plugin
          subPath: argocd-vault-plugin
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: plugin-config
        configMap:
          name: plugin-config
      - {name: vault-helm-tmp, emptyDir: {}}
      - {name: extra-bin, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shipping
  namespace: gitops
spec:
  source:
    repoURL: git@git.example.net:infra/apps.git
    path: k8s/shipping
    plugin:
      name: vault-helm
  destination:
    server: https://kubernetes.default.svc
    namespace: shipping
