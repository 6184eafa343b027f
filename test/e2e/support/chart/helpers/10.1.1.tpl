{{- define "argo-cd.repoServer.serviceAccountName" }}{{ include "stand-in.serviceAccountName" . }}{{ end }}
{{- define "argo-cd.namespace" }}{{ .Values.namespaceOverride | default .Release.Namespace }}{{ end }}
