apiVersion: v2
name: exporter
version: 0.1.0
