apiVersion: v1
kind: ConfigMap
metadata:
  name: cmp-plugins
  namespace: gitops
data:
  plugin.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: kustomize-render
    spec:
      generate:
        command: [kustomize]
        args: [build, .]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
  namespace: gitops
spec:
  template:
    metadata:
      annotations:
        checksum/plugin-config: 1ee805e7e7805253281f840d6fe0f1580624a1e44198cd7fd4f33a755f73746f
    spec:
      containers:
      - name: kustomize-render
        image: quay.io/argoproj/argocd:v2.9.3
        command:
        - /var/run/argocd/argocd-cmp-server
        securityContext:
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-plugins
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
        - name: kustomize-render-tmp
          mountpth: /tmp
      volumes:
      - name: cmp-plugins
        configMap:
          name: cmp-plugins
      - {name: kustomize-render-tmp, emptyDir: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: storefront
  namespace: gitops
spec:
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: apps/storefront
    plugin:
      name: kustomize-render
  destination:
    namespace: storefront
