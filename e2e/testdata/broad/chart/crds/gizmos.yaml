apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gizmos.broad.example.com}
spec:
  group: broad.example.com
  scope: Cluster
  names: {kind: Gizmo, plural: gizmos}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
