apiVersion: v1
data:
  ytt.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: ytt
    spec:
      discovery:
        fileName: ytt.marker
      generate:
        command: [ytt, -f, config]
kind: ConfigMap
metadata:
  name: repo-server-cmp
  namespace: argocd
---
apiVersion: argoproj.io/v1beta1
kind: ArgoCD
metadata:
  name: argocd
  namespace: argocd
spec:
  repo:
    annotations:
      checksum/plugin-config: 4d85f6cf0c0455506c785e81048e2d4a76c4f8d71a10ff2db2e5121ac3c1eed8
    initContainers:
    - args:
      - |
        set -eu
        wget -q -O /tools/ytt https://downloads.example.com/ytt/releases/download/v0.50.0/ytt_linux_amd64
        echo "af51e43ca20efb445cdb9455a3c3d04fa7a9d2507a037b224bc05f7b65bcdd90  /tools/ytt" | sha256sum -c -
        chmod +x /tools/ytt
      command:
      - sh
      - -c
      image: alpine:3.20.3
      name: get-ytt
      securityContext:
        runAsUser: 999
      volumeMounts:
      - {mountPath: /tools, name: tools}
    sidecarContainers:
    - command:
      - /var/run/argocd/argocd-cmp-server
      image: quay.io/argoproj/argocd:v2.14.11
      name: ytt
      securityContext:
        runAsUser: 999
      volumeMounts:
      - {mountPath: /var/run/argocd, name: var-files}
      - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
      - mountPath: /home/argocd/cmp-server/config/plugin.yaml
        name: cmp-config
        subPath: ytt.yaml
      - {mountPath: /tmp, name: ytt-tmp}
      - mountPath: /usr/local/bin/ytt
        name: tools
        subPath: ytt
    volumes:
    - configMap:
        name: repo-server-cmp
      name: cmp-config
    - emptyDir: {}
      name: ytt-tmp
    - emptyDir: {}
      name: tools
  version: v2.14.11
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: storefront
  namespace: argocd
spec:
  destination:
    namespace: storefront
  source:
    path: deploy/storefront
    plugin: {}
    repoURL: git@git.example.net:infra/apps.git
