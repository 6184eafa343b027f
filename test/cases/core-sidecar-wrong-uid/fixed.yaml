apiVersion: v1
kind: ConfigMap
metadata:
  name: cmp-plugins
  namespace: argocd
data:
  vault-yaml.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: vault-yaml
    spec:
      generate:
        command: [argocd-vault-plugin, generate, .]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
  namespace: argocd
spec:
  template:
    metadata:
      annotations:
        checksum/plugin-config: 3431530d6b6dadb7d0f3aea4a2acbf285509a94a5cecfc51ef442153fc317802
    spec:
      automountServiceAccountToken: true
      initContainers:
      - name: get-argocd-vault-plugin
        image: curlimages/curl:8.10.1
        command:
        - sh
        - -c
        args:
        - curl -fsSL -o /custom-tools/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64 && echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /custom-tools/argocd-vault-plugin" | sha256sum -c - && chmod +x /custom-tools/argocd-vault-plugin
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: custom-tools, mountPath: /custom-tools}
      containers:
      - name: vault-yaml
        image: registry.access.redhat.com/ubi9/ubi:9.4
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: AVP_TYPE, value: vault}
        - {name: AVP_AUTH_TYPE, value: k8s}
        - {name: AVP_K8S_ROLE, value: argocd}
        - name: VAULT_ADDR
          value: https://vault.example.com
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-config
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: vault-yaml.yaml
        - {name: vault-yaml-tmp, mountPath: /tmp}
        - name: custom-tools
          mountPath: /usr/local/bin/argocd-vault-plugin
          subPath: argocd-vault-plugin
      volumes:
      - name: cmp-config
        configMap:
          name: cmp-plugins
      - {name: vault-yaml-tmp, emptyDir: {}}
      - {name: custom-tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: reports
  namespace: argocd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: services/reports
    plugin:
      name: vault-yaml
  destination:
    server: https://kubernetes.default.svc
    namespace: reports
