{{- define "argo-cd.defaultTag" }}{{ .Values.global.image.tag | default .Chart.AppVersion }}{{ end }}

{{- define "argo-cd.repoServer.fullname" }}argocd-repo-server{{ end }}

{{- define "stand-in.serviceAccountName" }}
{{- $account := .Values.repoServer.serviceAccount }}
{{- $account.name | default (ternary "argocd-repo-server" "default" $account.create) }}
{{- end }}
