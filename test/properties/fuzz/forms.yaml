# Forms of input that the cases and the examples lack. Only a starting point for mutation.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: argocd, namespace: argocd}
spec:
  chart: {spec: {chart: argo-cd, version: 7.7.0}}
  valuesFrom: [{kind: ConfigMap, name: values}]
  values: &values
    global: {image: {tag: v2.13.1}}
    repoServer:
      extraContainers: [{name: p, image: "{{ .Values.global.image.repository }}:{{ default 'a' .Values.global.image.tag }}", command: [/var/run/argocd/argocd-cmp-server]}]
---
releases:
  - {name: argocd, namespace: argocd, chart: argo/argo-cd, version: 7.7.0, values: [values.yaml, {repoServer: {env: [{name: A, value: b}]}}], set: [{name: configs.cmp.create, value: true}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: argocd}
spec:
  sources:
    - repoURL: https://argoproj.github.io/argo-helm
      chart: argo-cd
      targetRevision: 7.7.0
      helm:
        valueFiles: [$values/values.yaml]
        parameters: [{name: repoServer.replicas, value: "2"}]
        values: |
          configs:
            cmp: {create: true, plugins: {p: {generate: {command: [cat, a.yaml]}}}}
    - {repoURL: https://git.example.com/ops.git, ref: values}
---
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
namePrefix: a-
resources: [https://raw.githubusercontent.com/argoproj/argo-cd/v3.4.3/manifests/install.yaml, other.yaml]
components: [../component]
images: [{name: quay.io/argoproj/argocd, newName: example.com/argocd, newTag: v3.4.2}]
helmCharts: [{name: argo-cd, version: 7.7.0, valuesInline: {repoServer: {volumes: [{name: a, emptyDir: {}}]}}}]
configMapGenerator: [{name: plugin, behavior: merge, files: [plugin.yaml=forms.yaml], literals: [a=b], envs: [a.env], options: {disableNameSuffixHash: true}}]
patches:
  - target: {kind: Deployment, name: argocd-repo-.*, labelSelector: a=b}
    patch: |
      - {op: add, path: /spec/template/spec/containers/-, value: {name: p, image: "a:1", command: [/var/run/argocd/argocd-cmp-server]}}
      - {op: copy, from: /spec/template/spec/volumes/0, path: /spec/template/spec/volumes/-}
      - {op: remove, path: /spec/template/spec/containers/0/env}
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: argocd-repo-server}
      spec: {template: {spec: {volumes: [{name: tmp, $patch: delete}], containers: [{name: p, env: [{name: A, value: b}]}]}}}
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Secret, metadata: {name: vault}, data: {AVP_TYPE: dmF1bHQ=}, stringData: {VAULT_TOKEN: not-a-real-token}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: read}, rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]}
