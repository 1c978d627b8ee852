image: registry.example/exporter:1
database: ""
port: 9187
