apiVersion: v1
kind: ConfigMap
metadata:
  name: repo-server-cmp
  namespace: argo-cd
data:
  overlay-render.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: overlay-render
    spec:
      generate:
        command: [sh, -c]
        args: [render-overlay.sh]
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
        checksum/plugin-config: db8e6691a15f3feb73fc2f505087c662943fa07d9f3efe3a10e2029698306291
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.6.7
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
        image: quay.io/argoproj/argocd:v2.6.7
        command:
        - argocd-repo-server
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
      - name: overlay-render
        image: quay.io/argoproj/argocd:v2.6.7
        command:
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: repo-server-cmp
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: overlay-render.yaml
        - {name: overlay-render-tmp, mountPath: /tmp}
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: repo-server-cmp
        configMap:
          name: repo-server-cmp
      - {name: overlay-render-tmp, emptyDir: {}}
      - name: plugin-scripts
        configMap:
          name: plugin-scripts
          defaultMode: 493
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: plugin-scripts
  namespace: argo-cd
data:
  render-overlay.sh: |
    #!/bin/bash
    set -euo pipefail
    kustomize build .
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: checkout
  namespace: argo-cd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: deploy/checkout
    plugin:
      name: overlay-render
  destination:
    namespace: checkout
