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
      name: vault-helm
    spec:
      discover:
        fileName: vault-values.yml
      init:
        command:
          - helm
          - dependency
          - update
      generate:
        command:
          - bash
          - -c
        args:
          - |
            set -euo pipefail
            helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS" -f vault-values.yaml |
              argocd-vault-plugin generate -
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
        checksum/plugin-config: ec4fddca444a4b9bf1fa63e3cbd230fbc09f27eb992802b3be83cbdacd50824c
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.6.15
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
        image: registry.access.redhat.com/ubi9/ubi:9.4
        command:
        - sh
        - -c
        args:
        - |
          set -eu
          curl --fail --silent --show-error --location --output /extra-bin/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
          echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /extra-bin/argocd-vault-plugin" | sha256sum -c -
          chmod +x /extra-bin/argocd-vault-plugin
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: extra-bin, mountPath: /extra-bin}
      containers:
      - name: argocd-repo-server
        image: quay.io/argoproj/argocd:v2.6.15
        command:
        - argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        ports:
        - containerPort: 8081
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: gpg-keyring, mountPath: /app/config/gpg/keys}
        - {name: tmp, mountPath: /tmp}
        - {name: helm-working-dir, mountPath: /helm-working-dir}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
      - name: vault-helm
        image: quay.io/argoproj/argocd:v2.6.15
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
        - name: plugin-files
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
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
      - name: plugin-files
        configMap:
          name: repo-server-cmp
      - {name: vault-helm-tmp, emptyDir: {}}
      - {name: extra-bin, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: storefront
  namespace: argocd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: services/storefront
    plugin:
      name: vault-helm
  destination:
    namespace: storefront
