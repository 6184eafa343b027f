global:
  image:
    tag: v3.4.3
configs:
  cmp:
    create: true
    plugins:
      helm-kustomize:
        generate:
          command: [bash, -euo, pipefail, -c]
          args:
            - |
              helm template "$ARGOCD_APP_NAME" . --namespace "$ARGOCD_APP_NAMESPACE" --include-crds \
                --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS" > all.yaml
              kustomize build .
repoServer:
  extraContainers:
    - name: helm-kustomize
      image: quay.io/argoproj/argocd:v3.4.3
      command: [/var/run/argocd/argocd-cmp-server]
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
      volumeMounts:
        - name: var-files
          mountPath: /var/run/argocd
        - name: plugins
          mountPath: /home/argocd/cmp-server/plugins
        - name: argocd-cmp-cm
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: helm-kustomize.yaml
        - name: cmp-tmp
          mountPath: /tmp
  volumes:
    - name: argocd-cmp-cm
      configMap:
        name: argocd-cmp-cm
    - name: cmp-tmp
      emptyDir: {}
