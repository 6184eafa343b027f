global:
  image:
    tag: v2.9.3
configs:
  cmp:
    create: true
    plugins:
      vault-yaml:
        generate:
          command:
          - argocd-vault-plugin
          - generate
          - '.'
repoServer:
  serviceAccount: {}
  initContainers:
  - name: get-argocd-vault-plugin
    image: alpine:3.20.3
    command:
    - sh
    - -c
    args:
    - |
      set -eu
      wget -q -O /custom-tools/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
      echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /custom-tools/argocd-vault-plugin" | sha256sum -c -
      chmod +x /custom-tools/argocd-vault-plugin
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {name: custom-tools, mountPath: /custom-tools}
  extraContainers:
  - name: vault-yaml
    image: quay.io/argoproj/argocd:v2.9.3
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
    - name: argocd-cmp-cm
      mountPath: /home/argocd/cmp-server/config/plugin.yaml
      subPath: vault-yaml.yaml
    - {name: vault-yaml-tmp, mountPath: /tmp}
    - name: custom-tools
      mountPath: /usr/local/bin/argocd-vault-plugin
      subPath: argocd-vault-plugin
  volumes:
  - name: argocd-cmp-cm
    configMap:
      name: argocd-cmp-cm
  - {name: vault-yaml-tmp, emptyDir: {}}
  - {name: custom-tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: checkout
  namespace: argo-cd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: checkout
    plugin:
      name: vault-yaml
  destination:
    server: https://kubernetes.default.svc
    namespace: checkout
