# New members get their PVCs, and the count stays.
spec: {image: "postgres:17", backups: backups, replicas: 3}
running: 1
