apiVersion: v1
kind: ConfigMap
metadata:
  name: cmp-plugins
  namespace: argo-cd
data:
  plugin.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: kustomize-remote
    spec:
      generate:
        command: [kustomize]
        args: [build, .]
      provideGitCreds: true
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
      labels:
        app.kubernetes.io/name: argocd-repo-server
      annotations:
        checksum/plugin-config: 105bc37471f4f5cea281bcac0e83fc1855bdc8ebc0ea98eb956f63a729ad35b1
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v3.0.6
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
        image: quay.io/argoproj/argocd:v3.0.6
        args:
        - /usr/local/bin/argocd-repo-server
        env:
        - {name: HELM_CACHE_HOME, value: /helm-working-dir}
        - {name: HELM_CONFIG_HOME, value: /helm-working-dir}
        - {name: HELM_DATA_HOME, value: /helm-working-dir}
        - {name: ARGOCD_ASK_PASS_SOCK, value: /var/run/askpass/git.sock}
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: gpg-keyring, mountPath: /app/config/gpg/keys}
        - {name: tmp, mountPath: /tmp}
        - {name: helm-working-dir, mountPath: /helm-working-dir}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - {name: askpass, mountPath: /var/run/askpass}
      - name: kustomize-remote
        image: quay.io/argoproj/argocd:v3.0.6
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: ARGOCD_ASK_PASS_SOCK, value: /var/run/askpass/git.sock}
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-plugins
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
        - {name: kustomize-remote-tmp, mountPath: /tmp}
        - {name: askpass, mountPath: /var/run/askpass}
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: cmp-plugins
        configMap:
          name: cmp-plugins
      - {name: kustomize-remote-tmp, emptyDir: {}}
      - {name: askpass, emptyDir: {}}
---
apiVersion: v1
kind: Secret
metadata:
  name: platform-git
  namespace: argo-cd
  labels:
    argocd.argoproj.io/secret-type: repo-creds
stringData:
  type: git
  url: https://git.example.com/platform
  username: deploy
  password: placeholder
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: tickets
  namespace: argo-cd
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: clusters/prod/tickets
    plugin:
      name: kustomize-remote
  destination:
    server: https://kubernetes.default.svc
    namespace: tickets
