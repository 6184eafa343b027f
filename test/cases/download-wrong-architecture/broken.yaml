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
global:
  image:
    tag: v2.10.7
repoServer:
  extraContainers:
  - command:
    - /var/run/argocd/argocd-cmp-server
    env:
    - {name: AVP_TYPE, value: awssecretsmanager}
    - {name: AWS_REGION, value: eu-west-1}
    image: quay.io/argoproj/argocd:v2.10.7
    name: vault-yaml
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {mountPath: /var/run/argocd, name: var-files}
    - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
    - mountPath: /home/argocd/cmp-server/config/plugin.yaml
      name: argocd-cmp-cm
      subPath: vault-yaml.yaml
    - {mountPath: /tmp, name: vault-yaml-tmp}
    - mountPath: /usr/local/bin/argocd-vault-plugin
      name: custom-tools
      subPath: argocd-vault-plugin
  initContainers:
  - args:
    - wget -q -O /custom-tools/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64 && echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /custom-tools/argocd-vault-plugin" | sha256sum -c - && chmod +x /custom-tools/argocd-vault-plugin
    command:
    - sh
    - -c
    image: alpine:3.20.3
    name: get-argocd-vault-plugin
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {mountPath: /custom-tools, name: custom-tools}
  nodeSelector:
    kubernetes.io/arch: arm64
  volumes:
  - configMap:
      name: argocd-cmp-cm
    name: argocd-cmp-cm
  - emptyDir: {}
    name: vault-yaml-tmp
  - emptyDir: {}
    name: custom-tools
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: portal
  namespace: argocd
spec:
  destination:
    namespace: portal
  source:
    path: services/portal
    plugin:
      name: vault-yaml
    repoURL: https://scm.example.org/ops/deployments.git
