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
      name: cue
    spec:
      discover:
        find:
          command:
          - sh
          - -c
          - find . -name '*.cue'
      generate:
        command:
        - cue
        - export
        - --out
        - yaml
        - main.cue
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
        checksum/plugin-config: 3dbb18513ca7ced0bb51cc60d24b17d0dad97b31cef8b3eb0079866f1cddbc2a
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
      - name: get-cue
        image: alpine:3.20.3
        command:
        - sh
        - -c
        args:
        - |
          set -eu
          wget -q -O /tools/cue https://downloads.example.com/cue/releases/download/v0.10.0/cue_linux_amd64
          echo "1588c2dae3e0a8e422b24cb3165f2a01cb09ee511f394c659bcd314e3eaed8d6  /tools/cue" | sha256sum -c -
          chmod +x /tools/cue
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
      - name: cue
        image: quay.io/argoproj/argocd:v2.8.4
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: CUE_CACHE_DIR, value: /tmp/cue}
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-config
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
        - {name: cue-tmp, mountPath: /tmp}
        - name: tools
          mountPath: /usr/local/bin/cue
          subPath: cue
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: cmp-config
        configMap:
          name: repo-server-cmp
      - {name: cue-tmp, emptyDir: {}}
      - {name: tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: portal
  namespace: argocd
spec:
  source:
    repoURL: git@git.example.net:infra/apps.git
    path: apps/portal
    plugin: {}
  destination:
    namespace: portal
