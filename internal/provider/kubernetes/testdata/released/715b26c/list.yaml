# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    key: one
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-27T09:44:43Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:key: {}
      manager: pulumi-kubernetes-37b303d7
      operation: Apply
      time: "2026-12-27T09:44:43Z"
    name: a
    namespace: first-list
    resourceVersion: "840"
    uid: 7ceba4a1-dccb-4315-9627-f0587370ef35
- apiVersion: v1
  data:
    dropped: one
    key: one
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-27T09:44:43Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:dropped: {}
          f:key: {}
      manager: pulumi-kubernetes-37ceef6f
      operation: Apply
      time: "2026-12-27T09:44:43Z"
    name: b
    namespace: first-list
    resourceVersion: "841"
    uid: c232abb2-3f2e-43c6-81f3-43f0a9fa4532
provider:
  namespace: first-list
resources:
- id: subject
  inputs:
    apiVersion: v1
    items:
    - apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        name: a
        namespace: first-list
    - apiVersion: v1
      data:
        dropped: one
        key: one
      kind: ConfigMap
      metadata:
        name: b
        namespace: first-list
    kind: ConfigMapList
  outputs:
    apiVersion: v1
    items:
    - __fieldManager: pulumi-kubernetes-37b303d7
      __initialApiVersion: v1
      __inputs:
        apiVersion: v1
        data:
          key: one
        kind: ConfigMap
        metadata:
          name: a
          namespace: first-list
      __tenon:
        cluster: $CLUSTER
        format: 1
        held: 138e39a59015b2f3
      apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        creationTimestamp: "2026-12-27T09:44:43Z"
        managedFields:
        - apiVersion: v1
          fieldsType: FieldsV1
          fieldsV1:
            f:data:
              f:key: {}
          manager: pulumi-kubernetes-37b303d7
          operation: Apply
          time: "2026-12-27T09:44:43Z"
        name: a
        namespace: first-list
        resourceVersion: "840"
        uid: 7ceba4a1-dccb-4315-9627-f0587370ef35
    - __fieldManager: pulumi-kubernetes-37ceef6f
      __initialApiVersion: v1
      __inputs:
        apiVersion: v1
        data:
          dropped: one
          key: one
        kind: ConfigMap
        metadata:
          name: b
          namespace: first-list
      __tenon:
        cluster: $CLUSTER
        format: 1
        held: c8986b20f43bdc89
      apiVersion: v1
      data:
        dropped: one
        key: one
      kind: ConfigMap
      metadata:
        creationTimestamp: "2026-12-27T09:44:43Z"
        managedFields:
        - apiVersion: v1
          fieldsType: FieldsV1
          fieldsV1:
            f:data:
              f:dropped: {}
              f:key: {}
          manager: pulumi-kubernetes-37ceef6f
          operation: Apply
          time: "2026-12-27T09:44:43Z"
        name: b
        namespace: first-list
        resourceVersion: "841"
        uid: c232abb2-3f2e-43c6-81f3-43f0a9fa4532
    kind: ConfigMapList
  urn: urn:pulumi:first-list::test::kubernetes:core/v1:ConfigMapList::subject
