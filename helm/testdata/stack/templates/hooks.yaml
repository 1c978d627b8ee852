{{- range $name, $events := dict "seed" "post-install" "migrate" "pre-install,pre-upgrade" "wipe" "pre-delete" "convert" "post-upgrade" "smoke" "test" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  annotations: {helm.sh/hook: {{ $events | quote }}}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: registry.example/tool:1}]}
{{- end }}
