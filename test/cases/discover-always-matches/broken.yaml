apiVersion: v1
data:
  plugin.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: cue
    spec:
      discover:
        find:
          command: [echo, 'yes']
      generate:
        command: [cue, export, --out, yaml, main.cue]
kind: ConfigMap
metadata:
  name: render-plugins
  namespace: argo-cd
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
        checksum/plugin-config: 9742198de9a99657e1a02bbf8238a3c6c4789a304389574bd82dd0e24ad54aa1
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
        - {name: CUE_CACHE_DIR, value: /tmp/cue}
        image: quay.io/argoproj/argocd:v2.12.3
        name: cue
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
        - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
        - mountPath: /home/argocd/cmp-server/config/plugin.yaml
          name: cmp-config
          subPath: plugin.yaml
        - {mountPath: /tmp, name: cue-tmp}
        - mountPath: /usr/local/bin/cue
          name: custom-tools
          subPath: cue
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
      - args:
        - |
          set -eu
          curl --fail --silent --show-error --location --output /custom-tools/cue https://downloads.example.com/cue/releases/download/v0.10.0/cue_linux_amd64
          echo "1588c2dae3e0a8e422b24cb3165f2a01cb09ee511f394c659bcd314e3eaed8d6  /custom-tools/cue" | sha256sum -c -
          chmod +x /custom-tools/cue
        command:
        - sh
        - -c
        image: registry.access.redhat.com/ubi9/ubi:9.4
        name: get-cue
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /custom-tools, name: custom-tools}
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
        name: cmp-config
      - emptyDir: {}
        name: cue-tmp
      - emptyDir: {}
        name: custom-tools
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: mailer
  namespace: argo-cd
spec:
  destination:
    namespace: mailer
  source:
    path: deploy/mailer
    plugin:
      name: cue
    repoURL: https://git.example.com/platform/gitops.git
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ingress
  namespace: argo-cd
spec:
  destination:
    namespace: ingress
  source:
    path: raw/ingress
    repoURL: https://git.example.com/platform/gitops.git
