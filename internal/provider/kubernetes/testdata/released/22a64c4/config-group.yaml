# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    key: one
  kind: ConfigMap
  metadata:
    annotations:
      tenon/journal-c9c164de: '{"manager":"pulumi-kubernetes-79cfcb33","by":"5b4c5e9d8b156091","created":1798892334959,"at":1798892334959,"new":true}'
    creationTimestamp: "2027-01-02T12:18:54Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:key: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-c9c164de: {}
      manager: pulumi-kubernetes-79cfcb33
      operation: Apply
      time: "2027-01-02T12:18:54Z"
    name: text
    namespace: second-config-group
    resourceVersion: "6917"
    uid: 30ee5b6f-b621-414b-b954-c91e892ff341
- apiVersion: v1
  data:
    key: b25l
  kind: Secret
  metadata:
    annotations:
      tenon/journal-3a4769c7: '{"manager":"pulumi-kubernetes-79e6c58c","by":"dc42adcd442418e4","created":1798892335020,"at":1798892335020,"new":true}'
    creationTimestamp: "2027-01-02T12:18:55Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:key: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-3a4769c7: {}
      manager: pulumi-kubernetes-79e6c58c
      operation: Apply
      time: "2027-01-02T12:18:55Z"
    name: object
    namespace: second-config-group
    resourceVersion: "6927"
    uid: f76c17d4-207b-4e80-bb5e-96e41808f94d
  type: Opaque
provider:
  namespace: second-config-group
resources:
- id: second-config-group/text
  inputs:
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      name: text
      namespace: second-config-group
  outputs:
    __fieldManager: pulumi-kubernetes-79cfcb33
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        name: text
        namespace: second-config-group
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 642f99db3a35c541
      journal:
      - 1798892334959
      - 1798892334959
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      creationTimestamp: "2027-01-02T12:18:54Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:key: {}
          f:metadata:
            f:annotations:
              f:tenon/journal-c9c164de: {}
        manager: pulumi-kubernetes-79cfcb33
        operation: Apply
        time: "2027-01-02T12:18:54Z"
      name: text
      namespace: second-config-group
      resourceVersion: "6917"
      uid: 30ee5b6f-b621-414b-b954-c91e892ff341
  urn: urn:pulumi:second-config-group::test::kubernetes:yaml/v2:ConfigGroup$kubernetes:core/v1:ConfigMap::subject:second-config-group/text
- id: second-config-group/object
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        key: b25l
    kind: Secret
    metadata:
      name: object
      namespace: second-config-group
  outputs:
    __fieldManager: pulumi-kubernetes-79e6c58c
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        value:
          key: b25l
      kind: Secret
      metadata:
        name: object
        namespace: second-config-group
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 5b58f3ebf09450ce
      journal:
      - 1798892335020
      - 1798892335020
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        key: b25l
    kind: Secret
    metadata:
      creationTimestamp: "2027-01-02T12:18:55Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:key: {}
          f:metadata:
            f:annotations:
              f:tenon/journal-3a4769c7: {}
        manager: pulumi-kubernetes-79e6c58c
        operation: Apply
        time: "2027-01-02T12:18:55Z"
      name: object
      namespace: second-config-group
      resourceVersion: "6927"
      uid: f76c17d4-207b-4e80-bb5e-96e41808f94d
    type: Opaque
  urn: urn:pulumi:second-config-group::test::kubernetes:yaml/v2:ConfigGroup$kubernetes:core/v1:Secret::subject:second-config-group/object
