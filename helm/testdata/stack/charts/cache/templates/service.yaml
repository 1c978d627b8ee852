apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
  labels: {region: {{ .Values.global.region }}}
spec:
  ports: [{port: {{ .Values.service.port }}}]
