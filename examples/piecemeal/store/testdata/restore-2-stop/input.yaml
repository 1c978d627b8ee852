# Once the Job exists, the members stop.
spec: {image: "postgres:17", backups: backups, replicas: 2, restore: monday, restoreID: 1}
running: 2
reconciles: 1
