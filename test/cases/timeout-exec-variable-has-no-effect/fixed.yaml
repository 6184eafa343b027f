configs:
  cmp:
    create: true
    plugins:
      helmfile:
        generate:
          command:
          - helmfile
          - --quiet
          - template
          - --include-crds
  params:
    controller.repo.server.timeout.seconds: '300'
    server.repo.server.timeout.seconds: '300'
global:
  image:
    tag: v3.1.5
repoServer:
  extraContainers:
  - command:
    - /var/run/argocd/argocd-cmp-server
    env:
    - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
    - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
    - {name: HELM_DATA_HOME, value: /tmp/helm/data}
    - {name: HELMFILE_CACHE_HOME, value: /tmp/helmfile}
    image: quay.io/argoproj/argocd:v3.1.5
    name: helmfile
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {mountPath: /var/run/argocd, name: var-files}
    - {mountPath: /home/argocd/cmp-server/plugins, name: plugins}
    - mountPath: /home/argocd/cmp-server/config/plugin.yaml
      name: argocd-cmp-cm
      subPath: helmfile.yaml
    - {mountPath: /tmp, name: helmfile-tmp}
    - mountPath: /usr/local/bin/helmfile
      name: extra-bin
      subPath: helmfile
  initContainers:
  - args:
    - wget -q -O /extra-bin/helmfile https://downloads.example.com/helmfile/releases/download/v0.168.0/helmfile_linux_amd64 && echo "5ded85fcd45f718f5d0c20fce109d8117dd1e164abdd3c7826499dcbad22f000  /extra-bin/helmfile" | sha256sum -c - && chmod +x /extra-bin/helmfile
    command:
    - sh
    - -c
    image: alpine:3.20.3
    name: get-helmfile
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {mountPath: /extra-bin, name: extra-bin}
  volumes:
  - configMap:
      name: argocd-cmp-cm
    name: argocd-cmp-cm
  - emptyDir: {}
    name: helmfile-tmp
  - emptyDir: {}
    name: extra-bin
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: webhooks
  namespace: argocd
spec:
  destination:
    namespace: webhooks
  source:
    path: clusters/prod/webhooks
    plugin:
      name: helmfile
    repoURL: https://scm.example.org/ops/deployments.git
