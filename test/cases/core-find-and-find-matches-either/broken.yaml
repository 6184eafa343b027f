apiVersion: v1
kind: ConfigMap
metadata:
  name: cmp-plugins
  namespace: argo-cd
data:
  vault-helm.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: vault-helm
    spec:
      discover:
        find:
          command: [sh, -c, find . -name Chart.yaml && find . -name vault-values.yaml]
      init:
        command: [helm, dependency, update]
      generate:
        command: [bash, -c]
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
  namespace: argo-cd
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: argocd-repo-server
  template:
    metadata:
      annotations:
        checksum/plugin-config: d136691bc224b845793c99a1778c7d7ab8b2ce6ffc4c4fa3d6884e21a5bc86b7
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
        image: registry.access.redhat.com/ubi9/ubi:9.4
        command:
        - sh
        - -c
        args:
        - |
          set -eu
          curl --fail --silent --show-error --location --output /tools/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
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
      - name: vault-helm
        image: quay.io/argoproj/argocd:v2.8.4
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
        - name: cmp-plugins
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: vault-helm.yaml
        - {name: vault-helm-tmp, mountPath: /tmp}
        - name: tools
          mountPath: /usr/local/bin/argocd-vault-plugin
          subPath: argocd-vault-plugin
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: cmp-plugins
        configMap:
          name: cmp-plugins
      - {name: vault-helm-tmp, emptyDir: {}}
      - {name: tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: billing
  namespace: argo-cd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: k8s/billing
    plugin: {}
  destination:
    namespace: billing
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: status-page
  namespace: argo-cd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: charts/status-page
  destination:
    namespace: status-page
