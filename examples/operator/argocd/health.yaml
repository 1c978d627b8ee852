# A health check for Argo CD: kubectl --namespace argocd patch configmap argocd-cm --patch-file health.yaml
data:
  resource.customizations.health.example.podwright.dev_Database: |
    local health = {status = "Progressing", message = "waiting for the operator"}
    if obj.status == nil or obj.status.observedGeneration ~= obj.metadata.generation then
      return health
    end
    local byPhase = {Settled = "Healthy", Blocked = "Degraded"}
    health.status = byPhase[obj.status.phase] or "Progressing"
    for _, condition in ipairs(obj.status.conditions or {}) do
      if condition.type == "Ready" then
        health.message = condition.message
      end
    end
    return health
