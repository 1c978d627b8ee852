apiVersion: v1
data:
  compression: "on"
kind: ConfigMap
metadata:
  name: settings
