apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-plugins
  namespace: argocd
data:
  plugin.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: vault-yaml
    spec:
      generate:
        command:
        - argocd-vault-plugin
        - generate
        - .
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
        checksum/plugin-config: cf5ecb8549f263d01c8698b5752a3f31478bdc809a68fe5f712b2c9909bbd0fe
    spec:
      initContainers:
      - name: copyutil
        image: quay.io/argoproj/argocd:v2.14.11
        command:
        - /bin/cp
        - -n
        - /usr/local/bin/argocd
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
      - name: get-argocd-vault-plugin
        image: quay.io/argoproj/argocd:v2.14.11
        command:
        - sh
        - -c
        args:
        - curl -fsSL -o /extra-bin/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64 && echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /extra-bin/argocd-vault-plugin" | sha256sum -c - && chmod +x /extra-bin/argocd-vault-plugin
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: extra-bin, mountPath: /extra-bin}
      containers:
      - name: argocd-repo-server
        image: quay.io/argoproj/argocd:v2.14.11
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
      - name: vault-yaml
        image: quay.io/argoproj/argocd:v2.14.11
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: AVP_TYPE, value: awssecretsmanager}
        - {name: AWS_REGION, value: eu-west-1}
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: argocd-plugins
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
        - {name: vault-yaml-tmp, mountPath: /tmp}
        - name: extra-bin
          mountPath: /usr/local/bin/argocd-vault-plugin
          subPath: argocd-vault-plugin
      volumes:
      - {name: gpg-keyring, emptyDir: {}}
      - {name: tmp, emptyDir: {}}
      - {name: helm-working-dir, emptyDir: {}}
      - {name: var-files, emptyDir: {}}
      - {name: plugins, emptyDir: {}}
      - name: argocd-plugins
        configMap:
          name: argocd-plugins
      - {name: vault-yaml-tmp, emptyDir: {}}
      - {name: extra-bin, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: tickets
  namespace: argocd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: services/tickets
    plugin:
      name: vault-yaml
  destination:
    server: https://kubernetes.default.svc
    namespace: tickets
