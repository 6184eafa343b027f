apiVersion: example.com/v1
kind: BuildInfo
metadata:
  name: build-info
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: ./build-info.sh
