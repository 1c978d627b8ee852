# For the Prometheus operator: kubectl apply -f config/monitoring.yaml
# Give both objects the labels that your Prometheus selects.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: podwright-operator
  namespace: podwright-system
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: podwright-operator}
  podMetricsEndpoints:
    # The label namespace must stay that of the cluster, and not become the operator's.
    - {port: metrics, honorLabels: true}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: podwright-operator
  namespace: podwright-system
spec:
  groups:
    - name: podwright-operator
      rules:
        - alert: PodwrightClusterBlocked
          expr: max by (kind, namespace, name) (podwright_cluster_status{status="Blocked"}) == 1
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} needs a person: its condition Blocked says what to do"
        # The operator looks at every cluster at least every five minutes.
        - alert: PodwrightClusterNotReconciled
          expr: time() - max by (kind, namespace, name) (podwright_cluster_last_reconcile_timestamp_seconds) > 15 * 60
          labels: {severity: critical}
          annotations:
            summary: "the operator has not reconciled {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} for 15 minutes, so its status may be wrong"
        # Only a leader whose watches have started has workers.
        - alert: PodwrightOperatorNotReconciling
          expr: absent(controller_runtime_active_workers{controller="database"})
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: no replica of the operator is reconciling, so nothing replaces an evicted member
