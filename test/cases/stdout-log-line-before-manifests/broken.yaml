apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: search
  namespace: argo-cd
spec:
  destination:
    namespace: search
  source:
    path: clusters/prod/search
    plugin:
      name: cdk8s
    repoURL: https://scm.example.org/ops/deployments.git
---
apiVersion: v1
data:
  cdk8s.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: cdk8s
    spec:
      generate:
        command:
        - bash
        - -c
        - |
          set -euo pipefail
          echo "synthesizing $ARGOCD_APP_NAME"
          npx cdk8s synth --output dist >&2
          for f in dist/*.k8s.yaml; do echo ---; cat "$f"; done
      init:
        command: [npm, ci]
kind: ConfigMap
metadata:
  name: plugin-config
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
        checksum/plugin-config: e2a631a8825e8496af7b129941005f00bd70c6ed922c060924020b51e897cb4f
    spec:
      containers:
      - args:
        - /usr/local/bin/argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        image: quay.io/argoproj/argocd:v3.2.0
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
        - {name: HOME, value: /tmp}
        - {name: npm_config_cache, value: /tmp/npm}
        image: node:22.11.0-bookworm-slim
        name: cdk8s
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {mountPath: /var/run/argocd, name: var-files}
        - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
        - mountPath: /home/argocd/cmp-server/config/plugin.yaml
          name: plugin-config
          subPath: cdk8s.yaml
        - {mountPath: /tmp, name: cdk8s-tmp}
      initContainers:
      - command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        image: quay.io/argoproj/argocd:v3.2.0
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
        name: plugin-config
      - emptyDir: {}
        name: cdk8s-tmp
