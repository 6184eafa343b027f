apiVersion: v1
kind: ConfigMap
metadata:
  name: plugin-config
  namespace: gitops
data:
  banner.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: banner
    spec:
      discover:
        fileName: banner.marker
      generate:
        command: [sh, -c]
        args:
        - |
          set -e
          cat <<DOC
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: banner
          data:
            text: "$ARGOCD_ENV_GREETING"
          DOC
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
        checksum/plugin-config: ff54ceb0a0fc1887a10307db1badee2156a1ed3330ba363abb5e438798b911ee
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.5.2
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
        image: quay.io/argoproj/argocd:v2.5.2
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
      - name: banner
        image: busybox
        command:
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-config
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: banner.yaml
        - {name: banner-tmp, mountPath: /tmp}
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: cmp-config
        configMap:
          name: plugin-config
      - {name: banner-tmp, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: catalog
  namespace: gitops
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: k8s/catalog
    plugin:
      env:
      - name: GREETING
        value: good morning
  destination:
    namespace: catalog
