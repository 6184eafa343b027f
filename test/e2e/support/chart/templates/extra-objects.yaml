{{- range .Values.extraObjects }}
---
{{ if and (typeIs "string" .) (ne $.Chart.Version "5.19.15") }}{{ tpl . $ }}{{ else }}{{ tpl (toYaml .) $ }}{{ end }}
{{ end }}
