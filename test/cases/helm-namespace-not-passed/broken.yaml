apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-plugins
  namespace: argo-cd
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
        command:
          - bash
          - -c
          - |
            set -euo pipefail
            helm template "$ARGOCD_APP_NAME" . --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS"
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
        checksum/plugin-config: 6f695e060cd2f4f5ae0b7bda0911a2c3625770737745b5c5585079134309ce9a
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
        - name: argocd-plugins
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: helm-render.yaml
        - {name: helm-render-tmp, mountPath: /tmp}
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: argocd-plugins
        configMap:
          name: argocd-plugins
      - {name: helm-render-tmp, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: tickets
  namespace: argo-cd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: apps/tickets
    plugin:
      name: helm-render
  destination:
    namespace: tickets
