apiVersion: v1
data:
  plugin.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: helm-inline
    spec:
      generate:
        command:
        - bash
        - -c
        - |
          set -euo pipefail
          helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS" -f <(printf '%s\n' "${ARGOCD_ENV_HELM_VALUES:-}")
      init:
        command: [helm, dependency, update]
kind: ConfigMap
metadata:
  name: render-plugins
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
        checksum/plugin-config: d3f737e5bd74837b75c9a8fe85ac131de612b82c090741cc408ef36603efe51b
    spec:
      containers:
      - args:
        - /usr/local/bin/argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        image: quay.io/argoproj/argocd:v2.12.3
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
        image: quay.io/argoproj/argocd:v2.12.3
        name: helm-inline
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
        - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
        - mountPath: /home/argocd/cmp-server/config/plugin.yaml
          name: render-plugins
          subPath: plugin.yaml
        - {mountPath: /tmp, name: helm-inline-tmp}
      initContainers:
      - command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        image: quay.io/argoproj/argocd:v2.12.3
        name: copyutil
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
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
          name: render-plugins
        name: render-plugins
      - emptyDir: {}
        name: helm-inline-tmp
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: mailer
  namespace: argocd
spec:
  destination:
    namespace: mailer
  source:
    path: clusters/prod/mailer
    plugin:
      env:
      - name: HELM_VALUES
        value: |
          greeting: 'served to $$remote_addr by $$host'
      name: helm-inline
    repoURL: https://scm.example.org/ops/deployments.git
