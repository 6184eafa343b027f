{{- if .Values.repoServer.serviceAccount.create }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: additions
rules:
  {{- toYaml .Values.repoServer.rbac | nindent 2 }}
{{- end }}
