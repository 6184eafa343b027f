global:
  image:
    tag: v2.10.7
configs:
  cmp:
    create: true
    plugins:
      vault-helm:
        init:
          command:
          - helm
          - dependency
          - update
        generate:
          command:
          - bash
          - -c
          args:
          - |
            set -euo pipefail
            helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS" |
              argocd-vault-plugin generate -
repoServer:
  volumeMounts:
  - name: custom-tools
    mountPath: /usr/local/bin/argocd-vault-plugin
    subPath: argocd-vault-plugin
  initContainers:
  - name: get-argocd-vault-plugin
    image: registry.access.redhat.com/ubi9/ubi:9.4
    command:
    - sh
    - -c
    args:
    - |
      set -eu
      curl --fail --silent --show-error --location --output /custom-tools/argocd-vault-plugin https://downloads.example.com/argocd-vault-plugin/releases/download/v1.18.1/argocd-vault-plugin_linux_amd64
      echo "91d7be8773df6e59bf306167bcde1cf13ed2fa112f244665bbc2ffd5b48d2c99  /custom-tools/argocd-vault-plugin" | sha256sum -c -
      chmod +x /custom-tools/argocd-vault-plugin
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {name: custom-tools, mountPath: /custom-tools}
  extraContainers:
  - name: vault-helm
    image: quay.io/argoproj/argocd:v2.10.7
    command:
    - /var/run/argocd/argocd-cmp-server
    env:
    - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
    - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
    - {name: HELM_DATA_HOME, value: /tmp/helm/data}
    - {name: AVP_TYPE, value: awssecretsmanager}
    - {name: AWS_REGION, value: eu-west-1}
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {name: var-files, mountPath: /var/run/argocd}
    - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
    - name: argocd-cmp-cm
      mountPath: /home/argocd/cmp-server/config/plugin.yaml
      subPath: vault-helm.yaml
    - {name: vault-helm-tmp, mountPath: /tmp}
  volumes:
  - name: argocd-cmp-cm
    configMap:
      name: argocd-cmp-cm
  - {name: vault-helm-tmp, emptyDir: {}}
  - {name: custom-tools, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: orders
  namespace: argocd
spec:
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    path: services/orders
    plugin:
      name: vault-helm
  destination:
    server: https://kubernetes.default.svc
    namespace: orders
