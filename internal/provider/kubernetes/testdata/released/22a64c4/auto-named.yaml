# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    key: one
  kind: ConfigMap
  metadata:
    annotations:
      pulumi.com/autonamed: "true"
      tenon/journal-9cca19d8: '{"manager":"pulumi-kubernetes-af349c51","by":"85077c7c9abfbc61","created":1798892352356,"at":1798892352356,"new":true}'
    creationTimestamp: "2027-01-02T12:19:12Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:key: {}
        f:metadata:
          f:annotations:
            f:pulumi.com/autonamed: {}
            f:tenon/journal-9cca19d8: {}
      manager: pulumi-kubernetes-af349c51
      operation: Apply
      time: "2027-01-02T12:19:12Z"
    name: subject-e037bafb
    namespace: second-auto-named
    resourceVersion: "7788"
    uid: a47c5952-280f-4cb3-80aa-6059ce280ba8
provider:
  namespace: second-auto-named
resources:
- id: second-auto-named/subject-e037bafb
  inputs:
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      annotations:
        pulumi.com/autonamed: "true"
      name: subject-e037bafb
      namespace: second-auto-named
  outputs:
    __fieldManager: pulumi-kubernetes-af349c51
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        annotations:
          pulumi.com/autonamed: "true"
        name: subject-e037bafb
        namespace: second-auto-named
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 8b68147944789b89
      journal:
      - 1798892352356
      - 1798892352356
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      annotations:
        pulumi.com/autonamed: "true"
      creationTimestamp: "2027-01-02T12:19:12Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:key: {}
          f:metadata:
            f:annotations:
              f:pulumi.com/autonamed: {}
              f:tenon/journal-9cca19d8: {}
        manager: pulumi-kubernetes-af349c51
        operation: Apply
        time: "2027-01-02T12:19:12Z"
      name: subject-e037bafb
      namespace: second-auto-named
      resourceVersion: "7788"
      uid: a47c5952-280f-4cb3-80aa-6059ce280ba8
  urn: urn:pulumi:second-auto-named::test::kubernetes:core/v1:ConfigMap::subject
