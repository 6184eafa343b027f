{{- /* This version has no argo-cd.namespace, so values that use it must fail here too. */}}
{{- define "argo-cd.repoServerServiceAccountName" }}{{ include "stand-in.serviceAccountName" . }}{{ end }}
