{{- define "stack.name" -}}{{ .Release.Name }}-{{ .Chart.Name }}{{- end -}}
