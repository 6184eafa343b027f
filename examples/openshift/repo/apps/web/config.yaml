apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  host: web.${APPS_DOMAIN}
