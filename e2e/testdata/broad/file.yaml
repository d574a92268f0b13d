apiVersion: v1
kind: ConfigMap
metadata: {name: file}
data: {flag: "yes", text: "café"}
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: file}}
