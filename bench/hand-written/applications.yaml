---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/ops.git
    path: apps/web
    plugin:
      name: helm-kustomize
  destination:
    server: https://kubernetes.default.svc
    namespace: web
  syncPolicy:
    automated:
      prune: true
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: api
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/ops.git
    path: apps/api
    plugin:
      name: helm-kustomize
  destination:
    server: https://kubernetes.default.svc
    namespace: api
  syncPolicy:
    automated:
      prune: true
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: queue
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/ops.git
    path: apps/queue
    plugin:
      name: helm-kustomize
  destination:
    server: https://kubernetes.default.svc
    namespace: queue
  syncPolicy:
    automated:
      prune: true
      # The planted fault.
      allowEmpty: true
