# Values for the argo-cd chart, with one common fault. Try: npx cdk8s-argocd-cmp check examples/hand-written
configs:
  cmp:
    create: true
    plugins:
      helm-stamped:
        generate:
          command: [bash, -c]
          args:
            - helm template "$ARGOCD_APP_NAME" . -n "$ARGOCD_APP_NAMESPACE" --include-crds --api-versions "$KUBE_API_VERSIONS" --kube-version "$KUBE_VERSION" | sed "s/@REVISION@/$ARGOCD_APP_REVISION/"
repoServer:
  extraContainers:
    - name: helm-stamped
      image: quay.io/argoproj/argocd:v3.4.3
      command: [/var/run/argocd/argocd-cmp-server]
      volumeMounts:
        - { name: var-files, mountPath: /var/run/argocd }
        - { name: plugins, mountPath: /home/argocd/cmp-server/plugins }
        - { name: cmp-config, mountPath: /home/argocd/cmp-server/config/plugin.yaml, subPath: helm-stamped.yaml }
        - { name: cmp-tmp, mountPath: /tmp }
  volumes:
    - { name: cmp-config, configMap: { name: argocd-cmp-cm } }
    - { name: cmp-tmp, emptyDir: {} }
