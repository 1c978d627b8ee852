# A new cluster starts from an archive that another operator wrote with barman-cloud, and backs up
# to a path of its own with pgBackRest.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: staging, namespace: store}
engine:
  postgres: {sourceTool: barman-cloud}
spec:
  image: timescale/timescaledb-ha:pg17
  volumes:
    - {name: data, size: 10Gi}
  bootstrap:
    repository:
      s3: {bucket: backups, path: /legacy, region: eu-west-1, secretName: shop-s3}
    archive: shop-main
    target: {time: "2030-03-04 14:06:07+09"}
  backup:
    repository:
      s3: {bucket: backups, path: /store, region: eu-west-1, secretName: shop-s3}
