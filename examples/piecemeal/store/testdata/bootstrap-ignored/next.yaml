actions: []
replicas: 1
status:
  restore:
    message: the bootstrap is ignored, since the cluster has data or members
    step: Nothing
  scaling: Settled
