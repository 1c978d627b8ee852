# Flux applies the Secrets first, and then what render.sh wrote. The namespace store must exist.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: database-secrets, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./secrets
  interval: 10m
  prune: true
  wait: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: databases, namespace: flux-system}
spec:
  dependsOn: [{name: database-secrets}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./deploy
  interval: 10m
  prune: true
