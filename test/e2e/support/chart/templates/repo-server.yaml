{{- /*
Only what the values add to the repo-server, which helm-chart.ts lays over upstream's rendered chart.
Each value goes through the same functions as in the real chart, because they decide what needs escaping.
*/}}
{{- $own := .Values.repoServer }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: additions
  annotations:
    {{- range $key, $value := $own.deploymentAnnotations }}
    {{ $key }}: {{ $value | quote }}
    {{- end }}
spec:
  template:
    metadata:
      annotations:
        {{- range $key, $value := mergeOverwrite (deepCopy .Values.global.podAnnotations) $own.podAnnotations }}
        {{ $key }}: {{ $value | quote }}
        {{- end }}
      labels:
        {{- with mergeOverwrite (deepCopy .Values.global.podLabels) $own.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "stand-in.serviceAccountName" . }}
      {{- if semverCompare ">=6.7.11" .Chart.Version }}
      automountServiceAccountToken: {{ $own.automountServiceAccountToken }}
      {{- else }}
      automountServiceAccountToken: {{ $own.serviceAccount.automountServiceAccountToken }}
      {{- end }}
      containers:
      - name: repo-server
        image: {{ $own.image.repository | default .Values.global.image.repository }}:{{ $own.image.tag | default (include "argo-cd.defaultTag" .) }}
        securityContext:
          {{- toYaml $own.containerSecurityContext | nindent 10 }}
        args:
        {{- with $own.extraArgs }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        env:
        {{- if semverCompare ">=9.5.13" .Chart.Version }}
          {{- with concat .Values.global.env $own.env }}
          {{- tpl (toYaml .) $ | nindent 10 }}
          {{- end }}
        {{- else }}
          {{- with $own.env }}
          {{- toYaml . | nindent 10 }}
          {{- end }}
        {{- end }}
        volumeMounts:
        {{- with $own.volumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with $own.extraContainers }}
      {{- tpl (toYaml .) $ | nindent 6 }}
      {{- end }}
      initContainers:
      {{- with $own.initContainers }}
      {{- tpl (toYaml .) $ | nindent 6 }}
      {{- end }}
      volumes:
      {{- with $own.volumes }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      # The real template goes on here, so Helm does not trim the final newline of the last value.
      dnsPolicy: {{ $own.dnsPolicy }}
