# A bootstrap has made its Job and its PVC, and starts the Job.
spec: {image: "postgres:17", backups: backups, replicas: 2, bootstrap: monday}
reconciles: 2
