# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    a: one
    b: one
    theirs: x
  kind: ConfigMap
  metadata:
    annotations:
      tenon/journal-41cb875f: '{"manager":"pulumi-kubernetes","by":"7ce5e2d1198bcc43","created":1798892345499,"at":1798892345499,"new":true}'
    creationTimestamp: "2027-01-02T12:19:05Z"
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
      time: "2027-01-02T12:19:05Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:a: {}
          f:b: {}
        f:metadata:
          f:annotations:
            .: {}
            f:tenon/journal-41cb875f: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
      manager: pulumi-kubernetes
      operation: Update
      time: "2027-01-02T12:19:05Z"
    name: settings
    namespace: second-client-side
    resourceVersion: "7375"
    uid: 1ee356a7-fc41-467f-a2e1-e4fcb30cab73
provider:
  enableServerSideApply: "false"
  namespace: second-client-side
resources:
- id: second-client-side/settings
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
      namespace: second-client-side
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
        namespace: second-client-side
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      journal:
      - 1798892345499
      - 1798892345499
    apiVersion: v1
    data:
      a: one
      b: one
    kind: ConfigMap
    metadata:
      creationTimestamp: "2027-01-02T12:19:05Z"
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
            f:annotations:
              .: {}
              f:tenon/journal-41cb875f: {}
            f:labels:
              .: {}
              f:app.kubernetes.io/managed-by: {}
        manager: pulumi-kubernetes
        operation: Update
        time: "2027-01-02T12:19:05Z"
      name: settings
      namespace: second-client-side
      resourceVersion: "7372"
      uid: 1ee356a7-fc41-467f-a2e1-e4fcb30cab73
  urn: urn:pulumi:second-client-side::test::kubernetes:core/v1:ConfigMap::subject
