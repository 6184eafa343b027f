apiVersion: v1
kind: ConfigMap
metadata:
  name: render-plugins
  namespace: argocd
data:
  plugin.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: helm-render
    spec:
      init:
        command: [helm, dependency, update]
      generate:
        command: [/bin/bash]
        args:
          - -c
          - |
            set -euo pipefail
            helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS"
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
        checksum/plugin-config: e27d492fe54c8d464b9509b5581267022385e5439038ca19de547d3fdfde66e0
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.12.3
        command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
          readOnlyRootFilesystem: true
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
      containers:
      - name: argocd-repo-server
        image: quay.io/argoproj/argocd:v2.12.3
        args:
        - /usr/local/bin/argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        securityContext:
          runAsUser: 999
          readOnlyRootFilesystem: true
        volumeMounts:
        - {name: gpg-keyring, mountPath: /app/config/gpg/keys}
        - {name: tmp, mountPath: /tmp}
        - {name: helm-working-dir, mountPath: /helm-working-dir}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
      - name: helm-render
        image: quay.io/argoproj/argocd:v2.12.3
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
        - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
        - {name: HELM_DATA_HOME, value: /tmp/helm/data}
        securityContext:
          runAsUser: 999
          readOnlyRootFilesystem: true
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-config
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
        - {name: helm-render-tmp, mountPath: /tmp}
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: cmp-config
        configMap:
          name: render-plugins
      - {name: helm-render-tmp, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: billing
  namespace: argocd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: k8s/billing
    plugin:
      name: helm-render
  destination:
    namespace: billing
