# A bootstrap that stays in the spec does nothing to a store with data.
spec: {image: "postgres:17", backups: backups, replicas: 1, bootstrap: monday}
running: 1
