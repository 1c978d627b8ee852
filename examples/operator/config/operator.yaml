apiVersion: v1
kind: Namespace
metadata:
  name: podwright-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: podwright-operator
  namespace: podwright-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podwright-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podwright-operator}
subjects:
  - {kind: ServiceAccount, name: podwright-operator, namespace: podwright-system}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: podwright-operator
  namespace: podwright-system
spec:
  # Nothing else replaces an evicted member, so one stands by for the node of the other.
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: podwright-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: podwright-operator}
    spec:
      serviceAccountName: podwright-operator
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: podwright-operator}
      containers:
        - name: operator
          image: podwright-operator
          args: [-lease-namespace=$(NAMESPACE), "-metrics-address=:8080", "-health-address=:8081"]
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          env:
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            # Go then collects garbage harder before the limit is reached.
            - name: GOMEMLIMIT
              value: 1800MiB
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            # The cache holds every Pod and ConfigMap that the operator may see. Raise this and GOMEMLIMIT in a large Kubernetes cluster.
            limits: {memory: 2Gi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
