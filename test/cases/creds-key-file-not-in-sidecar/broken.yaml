apiVersion: v1
kind: ConfigMap
metadata:
  name: repo-server-cmp
  namespace: argo-cd
data:
  sops.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: sops
    spec:
      generate:
        command: [sops, --decrypt, secrets.enc.yaml]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
  namespace: argo-cd
spec:
  template:
    metadata:
      annotations:
        checksum/plugin-config: 2953c61dd78b8c8dc15e11125bd5776facb5d4f4fe8c4679b8c7983710f4335b
    spec:
      nodeSelector:
        kubernetes.io/arch: amd64
      initContainers:
      - name: get-sops
        image: registry.access.redhat.com/ubi9/ubi:9.4
        command:
        - sh
        - -c
        args:
        - |
          set -eu
          curl --fail --silent --show-error --location --output /custom-tools/sops https://downloads.example.com/sops/releases/download/v3.9.1/sops_linux_amd64
          echo "6378e179a915d5e77761d398371244c67cb4bc28668780dd6b91a2f6e7d78b23  /custom-tools/sops" | sha256sum -c -
          chmod +x /custom-tools/sops
        securityContext:
          runAsNonRoot: true
          runAsUser: 999
          readOnlyRootFilesystem: true
        volumeMounts:
        - {name: custom-tools, mountPath: /custom-tools}
      containers:
      - name: argocd-repo-server
        volumeMounts:
        - name: age-key
          mountPath: /etc/age
          readOnly: true
      - name: sops
        image: quay.io/argoproj/argocd:v2.12.3
        command:
        - /var/run/argocd/argocd-cmp-server
        env:
        - {name: SOPS_AGE_KEY_FILE, value: /etc/age/keys.txt}
        securityContext:
          runAsNonRoot: true
          runAsUser: 999
          readOnlyRootFilesystem: true
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - name: cmp-config
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: sops.yaml
        - {name: sops-tmp, mountPath: /tmp}
        - name: custom-tools
          mountPath: /usr/local/bin/sops
          subPath: sops
      volumes:
      - name: cmp-config
        configMap:
          name: repo-server-cmp
      - {name: sops-tmp, emptyDir: {}}
      - {name: custom-tools, emptyDir: {}}
      - name: age-key
        secret:
          secretName: age-key
---
apiVersion: v1
kind: Secret
metadata:
  name: age-key
  namespace: argo-cd
stringData:
  keys.txt: placeholder
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: storefront
  namespace: argo-cd
spec:
  project: default
  source:
    repoURL: https://scm.example.org/ops/deployments.git
    targetRevision: main
    path: apps/storefront
    plugin:
      name: sops
  destination:
    server: https://kubernetes.default.svc
    namespace: storefront
