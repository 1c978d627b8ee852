{{- define "shared.labels" -}}{{ toYaml .Values.labels }}{{- end -}}
