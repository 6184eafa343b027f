apiVersion: v1
kind: ConfigMap
metadata:
  name: plugin-config
  namespace: argocd
data:
  ytt.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: ytt
    spec:
      generate:
        command: [ytt, -f, .]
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
        checksum/plugin-config: 95dc9a09f14b65e77916127466baf1f386cbe5355e4335cd9ffc8ea294b19a15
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
      - name: get-ytt
        image: registry.access.redhat.com/ubi9/ubi:9.4
        command:
        - sh
        - -c
        args:
        - |
          set -eu
          curl --fail --silent --show-error --location --output /custom-tools/ytt https://downloads.example.com/ytt/releases/download/v0.50.0/ytt_linux_amd64
          echo "af51e43ca20efb445cdb9455a3c3d04fa7a9d2507a037b224bc05f7b65bcdd90  /custom-tools/ytt" | sha256sum -c -
          chmod +x /custom-tools/ytt
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: custom-tools, mountPath: /custom-tools}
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
      - name: ytt
        image: quay.io/argoproj/argocd:v2.10.7
        command:
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: plugin-files
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: ytt.yaml
        - {name: ytt-tmp, mountPath: /tmp}
        - name: custom-tools
          mountPath: /usr/local/bin/ytt
          subPath: ytt
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: plugin-files
        configMap:
          name: plugin-config
      - {name: ytt-tmp, emptyDir: {}}
      - {name: custom-tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: orders
  namespace: argocd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: apps/orders
    plugin:
      name: ytt
  destination:
    namespace: orders
