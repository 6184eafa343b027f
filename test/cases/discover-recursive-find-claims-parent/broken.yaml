apiVersion: v1
kind: ConfigMap
metadata:
  name: plugin-config
  namespace: argo-cd
data:
  plugin.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: helmfile
    spec:
      discover:
        find:
          command: [find, ., -name, helmfile.yaml]
      generate:
        command: [helmfile, --quiet, template, --include-crds]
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
        checksum/plugin-config: 098cb16bd9a1f266a6b79c5a63ad66fec972a1974ab364d88690a4fb8d2131d2
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.7.14
        command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
      - name: get-helmfile
        image: alpine:3.20.3
        command:
        - sh
        - -c
        args:
        - wget -q -O /extra-bin/helmfile https://downloads.example.com/helmfile/releases/download/v0.168.0/helmfile_linux_amd64 && echo "5ded85fcd45f718f5d0c20fce109d8117dd1e164abdd3c7826499dcbad22f000  /extra-bin/helmfile" | sha256sum -c - && chmod +x /extra-bin/helmfile
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: extra-bin, mountPath: /extra-bin}
      containers:
      - name: argocd-repo-server
        image: quay.io/argoproj/argocd:v2.7.14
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
      - name: helmfile
        image: quay.io/argoproj/argocd:v2.7.14
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
        - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
        - {name: HELM_DATA_HOME, value: /tmp/helm/data}
        - {name: HELMFILE_CACHE_HOME, value: /tmp/helmfile}
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: plugin-files
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
        - {name: helmfile-tmp, mountPath: /tmp}
        - name: extra-bin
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
          name: plugin-config
      - {name: helmfile-tmp, emptyDir: {}}
      - {name: extra-bin, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: root
  namespace: argo-cd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: cluster
  destination:
    namespace: root
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: cache
  namespace: argo-cd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: cluster/releases/cache
    plugin: {}
  destination:
    namespace: cache
