apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {{- include "exporter.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "exporter.labels" . | nindent 8 }}
    spec:
      containers:
        - name: exporter
          image: {{ .Values.image | quote }}
          env:
            - {name: DATABASE_HOST, value: {{ required "set database to the host to watch" .Values.database | quote }}}
          ports:
            - {name: metrics, containerPort: {{ .Values.port }}}
