apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ledger
  namespace: argocd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: services/ledger/overlays/dev
    plugin:
      name: kustomize-exec-v2
  destination:
    namespace: ledger
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: cmp-plugins
  namespace: argocd
data:
  kustomize-exec.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: kustomize-exec
    spec:
      version: v2
      generate:
        command:
        - bash
        - -c
        - |
          set -euo pipefail
          KUSTOMIZE_PLUGIN_HOME="$PWD/../../../../kplugins" kustomize build --enable-alpha-plugins .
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
        checksum/plugin-config: 709453fd247d833abc246c127c185e93b71fb3257d5eb3d20009db8e10cd786f
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.11.7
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
        image: quay.io/argoproj/argocd:v2.11.7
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
      - name: kustomize-exec
        image: quay.io/argoproj/argocd:v2.11.7
        command:
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-config
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: kustomize-exec.yaml
        - {name: kustomize-exec-tmp, mountPath: /tmp}
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: cmp-config
        configMap:
          name: cmp-plugins
      - {name: kustomize-exec-tmp, emptyDir: {}}
