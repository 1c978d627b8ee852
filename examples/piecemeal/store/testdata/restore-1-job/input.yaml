# A restore in place first creates its Job, suspended, and stops nothing.
spec: {image: "postgres:17", backups: backups, replicas: 2, restore: monday, restoreID: 1}
running: 2
