# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    a: one
    b: one
    theirs: x
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-27T09:44:57Z"
    labels:
      app.kubernetes.io/managed-by: pulumi
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:theirs: {}
      manager: other
      operation: Update
      time: "2026-12-27T09:44:57Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:a: {}
          f:b: {}
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
      manager: pulumi-kubernetes
      operation: Update
      time: "2026-12-27T09:44:57Z"
    name: settings
    namespace: first-client-side
    resourceVersion: "1353"
    uid: bc798d7d-a32e-46d9-bd28-5390b38996b5
provider:
  enableServerSideApply: "false"
  namespace: first-client-side
resources:
- id: first-client-side/settings
  inputs:
    apiVersion: v1
    data:
      a: one
      b: one
    kind: ConfigMap
    metadata:
      labels:
        app.kubernetes.io/managed-by: pulumi
      name: settings
      namespace: first-client-side
  outputs:
    __fieldManager: pulumi-kubernetes
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        a: one
        b: one
      kind: ConfigMap
      metadata:
        labels:
          app.kubernetes.io/managed-by: pulumi
        name: settings
        namespace: first-client-side
    __tenon:
      cluster: $CLUSTER
      format: 1
    apiVersion: v1
    data:
      a: one
      b: one
    kind: ConfigMap
    metadata:
      creationTimestamp: "2026-12-27T09:44:57Z"
      labels:
        app.kubernetes.io/managed-by: pulumi
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            .: {}
            f:a: {}
            f:b: {}
          f:metadata:
            f:labels:
              .: {}
              f:app.kubernetes.io/managed-by: {}
        manager: pulumi-kubernetes
        operation: Update
        time: "2026-12-27T09:44:57Z"
      name: settings
      namespace: first-client-side
      resourceVersion: "1352"
      uid: bc798d7d-a32e-46d9-bd28-5390b38996b5
  urn: urn:pulumi:first-client-side::test::kubernetes:core/v1:ConfigMap::subject
