#!/bin/sh
set -eu
cat <<END
apiVersion: v1
kind: ConfigMap
metadata:
  name: build-info
data:
  application: "$ARGOCD_APP_NAME"
END
