apiVersion: v1
data:
  repo-script.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: repo-script
    spec:
      generate:
        command:
        - ./render.sh
      preserveFileMode: true
kind: ConfigMap
metadata:
  name: plugin-config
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
        checksum/plugin-config: 815b562b93c5c56c26c7ca87b53b7df021a65616379a708a35be7c8164e1db9a
    spec:
      containers:
      - command:
        - argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        image: quay.io/argoproj/argocd:v2.6.15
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
        image: quay.io/argoproj/argocd:v2.6.15
        name: repo-script
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
        - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
        - mountPath: /home/argocd/cmp-server/config/plugin.yaml
          name: plugin-files
          subPath: repo-script.yaml
        - {mountPath: /tmp, name: repo-script-tmp}
      initContainers:
      - command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        image: quay.io/argoproj/argocd:v2.6.15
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
          name: plugin-config
        name: plugin-files
      - emptyDir: {}
        name: repo-script-tmp
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: orders
  namespace: argocd
spec:
  destination:
    namespace: orders
  source:
    path: services/orders
    plugin:
      name: repo-script
    repoURL: https://git.example.com/platform/gitops.git
