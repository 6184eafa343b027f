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
      name: helmfile
    spec:
      generate:
        command:
          - helmfile
          - --quiet
          - template
          - --include-crds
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
        checksum/plugin-config: d3d4e921de5facf85a60a27b0b84fcb3ae0a1497a30082f1876cb70e05172652
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.9.3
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
      - name: get-helmfile
        image: curlimages/curl:8.10.1
        command:
        - sh
        - -c
        args:
        - |
          set -eu
          curl -fsSL -o /tools/helmfile https://downloads.example.com/helmfile/releases/download/v0.168.0/helmfile_linux_amd64
          echo "5ded85fcd45f718f5d0c20fce109d8117dd1e164abdd3c7826499dcbad22f000  /tools/helmfile" | sha256sum -c -
          chmod +x /tools/helmfile
        securityContext:
          runAsUser: 999
          readOnlyRootFilesystem: true
        volumeMounts:
        - {name: tools, mountPath: /tools}
      containers:
      - name: argocd-repo-server
        image: quay.io/argoproj/argocd:v2.9.3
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
      - name: helmfile
        image: quay.io/argoproj/argocd:v2.9.3
        command:
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
          readOnlyRootFilesystem: true
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: plugin-files
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
        - {name: helmfile-tmp, mountPath: /tmp}
        - name: tools
          mountPath: /usr/local/bin/helmfile
          subPath: helmfile
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: plugin-files
        configMap:
          name: render-plugins
      - {name: helmfile-tmp, emptyDir: {}}
      - {name: tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: storefront
  namespace: argocd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: deploy/storefront
    plugin:
      name: helmfile
      env:
      - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
      - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
      - {name: HELM_DATA_HOME, value: /tmp/helm/data}
      - {name: HELMFILE_CACHE_HOME, value: /tmp/helmfile}
  destination:
    namespace: storefront
