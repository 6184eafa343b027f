global:
  image:
    tag: v2.7.14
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
  initContainers:
  - name: get-argocd-vault-plugin
    image: registry.access.redhat.com/ubi9/ubi:9.4
    command:
    - sh
    - -c
    args:
    - |
      set -eu
      curl --fail --silent --show-error --location --output /tools/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
      echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /tools/argocd-vault-plugin" | sha256sum -c -
      chmod +x /tools/argocd-vault-plugin
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {name: tools, mountPath: /tools}
  extraContainers:
  - name: vault-yaml
    image: quay.io/argoproj/argocd:v2.7.14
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
    - name: argocd-cmp-cm
      mountPath: /home/argocd/cmp-server/config/plugin.yaml
      subPath: vault-yaml.yaml
    - {name: vault-yaml-tmp, mountPath: /tmp}
    - name: tools
      mountPath: /usr/local/bin/argocd-vault-plugin
      subPath: argocd-vault-plugin
  volumes:
  - name: argocd-cmp-cm
    configMap:
      name: argocd-cmp-cm
  - {name: vault-yaml-tmp, emptyDir: {}}
  - {name: tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: orders
  namespace: argocd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: deploy/orders
    plugin:
      name: vault-yaml
  destination:
    namespace: orders
