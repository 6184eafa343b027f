apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: catalog
  namespace: gitops
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: clusters/prod/catalog
    plugin:
      name: helm-render
  destination:
    namespace: catalog
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: plugin-config
  namespace: gitops
data:
  helm-render.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: helm-render
    spec:
      init:
        command: [helm, dependency, update]
      generate:
        command: [bash, -c]
        args: |
          set -euo pipefail
          helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS"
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
        checksum/plugin-config: fbd2b5d3d029d11ae84c5ce3f9deb4a809317d759103d8c1646a5d30c9d53925
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.10.7
        command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
      containers:
      - name: argocd-repo-server
        image: quay.io/argoproj/argocd:v2.10.7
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
      - name: helm-render
        image: quay.io/argoproj/argocd:v2.10.7
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
        - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
        - {name: HELM_DATA_HOME, value: /tmp/helm/data}
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: plugin-config
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: helm-render.yaml
        - {name: helm-render-tmp, mountPath: /tmp}
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: plugin-config
        configMap:
          name: plugin-config
      - {name: helm-render-tmp, emptyDir: {}}
