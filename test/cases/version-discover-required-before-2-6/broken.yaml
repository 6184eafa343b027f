apiVersion: v1
kind: ConfigMap
metadata:
  name: cmp-plugins
  namespace: argo-cd
data:
  tanka.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: tanka
    spec:
      generate:
        command: [tk, show, --dangerous-allow-redirect, environments/default]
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
        checksum/plugin-config: 18ce44d7754ed5e162941b5de8a2d8f36574d188dc29da3ca4e1a8bef491aa2d
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.5.11
        command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
      - name: get-tk
        image: curlimages/curl:8.10.1
        command:
        - sh
        - -c
        args:
        - curl -fsSL -o /tools/tk https://downloads.example.com/tk/releases/download/v0.28.3/tk_linux_amd64 && echo "0609328f3d219265e15ecfdc6c465c6c08988731754875ccde42f153df1b8a97  /tools/tk" | sha256sum -c - && chmod +x /tools/tk
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: tools, mountPath: /tools}
      containers:
      - name: argocd-repo-server
        image: quay.io/argoproj/argocd:v2.5.11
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
      - name: tanka
        image: quay.io/argoproj/argocd:v2.5.11
        command:
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-plugins
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: tanka.yaml
        - {name: tanka-tmp, mountPath: /tmp}
        - name: tools
          mountPath: /usr/local/bin/tk
          subPath: tk
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: cmp-plugins
        configMap:
          name: cmp-plugins
      - {name: tanka-tmp, emptyDir: {}}
      - {name: tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: mailer
  namespace: argo-cd
spec:
  source:
    repoURL: git@git.example.net:infra/apps.git
    path: services/mailer
    plugin: {}
  destination:
    namespace: mailer
