replicas: 1
bytes: 1048576
password: ""
labels: {team: payments, tier: add-on}
banner: "{{ .Release.Name }} in {{ .Release.Namespace }}"
global: {region: west}
cache: {enabled: true}
sessions: {service: {port: 7000}}
tags: {extras: false}
