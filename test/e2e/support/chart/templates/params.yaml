apiVersion: v1
kind: ConfigMap
metadata:
  name: additions
data:
  {{- range $key, $value := omit .Values.configs.params "create" "annotations" }}
  {{- printf "%s: %s" $key (toString $value | toYaml) | nindent 2 }}
  {{- end }}
