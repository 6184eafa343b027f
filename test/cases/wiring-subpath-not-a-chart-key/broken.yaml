global:
  image:
    tag: v2.7.14
configs:
  cmp:
    create: true
    plugins:
      kustomize-render:
        generate:
          command:
          - kustomize
          args:
          - build
          - '.'
repoServer:
  extraContainers:
  - name: kustomize-render
    image: quay.io/argoproj/argocd:v2.7.14
    command:
    - /var/run/argocd/argocd-cmp-server
    securityContext:
      runAsUser: 999
    volumeMounts:
    - {name: var-files, mountPath: /var/run/argocd}
    - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
    - name: argocd-cmp-cm
      mountPath: /home/argocd/cmp-server/config/plugin.yaml
      subPath: plugin.yaml
    - {name: kustomize-render-tmp, mountPath: /tmp}
  volumes:
  - name: argocd-cmp-cm
    configMap:
      name: argocd-cmp-cm
  - {name: kustomize-render-tmp, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: billing
  namespace: argocd
spec:
  source:
    repoURL: git@git.example.net:infra/apps.git
    path: billing
    plugin:
      name: kustomize-render
  destination:
    namespace: billing
