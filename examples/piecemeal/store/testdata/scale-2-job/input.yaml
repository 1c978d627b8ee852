# A Job fills the new member's PVC, and the count still stays.
spec: {image: "postgres:17", backups: backups, replicas: 2}
running: 1
reconciles: 1
