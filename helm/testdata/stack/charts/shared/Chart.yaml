apiVersion: v2
name: shared
version: 0.1.0
type: library
