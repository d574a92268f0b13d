# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    key: one
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-27T09:44:38Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:key: {}
      manager: pulumi-kubernetes-f7b4eafa
      operation: Apply
      time: "2026-12-27T09:44:38Z"
    name: text
    namespace: first-config-group
    resourceVersion: "728"
    uid: 2fce1e2d-3999-4eb5-b254-cb901f4990fc
- apiVersion: v1
  data:
    key: b25l
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T09:44:38Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:key: {}
      manager: pulumi-kubernetes-f7d255a9
      operation: Apply
      time: "2026-12-27T09:44:38Z"
    name: object
    namespace: first-config-group
    resourceVersion: "729"
    uid: 31bfb3e5-c0ee-4b26-92b4-ea7baa501436
  type: Opaque
provider:
  namespace: first-config-group
resources:
- id: first-config-group/text
  inputs:
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      name: text
      namespace: first-config-group
  outputs:
    __fieldManager: pulumi-kubernetes-f7b4eafa
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        name: text
        namespace: first-config-group
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: 138e39a59015b2f3
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      creationTimestamp: "2026-12-27T09:44:38Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:key: {}
        manager: pulumi-kubernetes-f7b4eafa
        operation: Apply
        time: "2026-12-27T09:44:38Z"
      name: text
      namespace: first-config-group
      resourceVersion: "728"
      uid: 2fce1e2d-3999-4eb5-b254-cb901f4990fc
  urn: urn:pulumi:first-config-group::test::kubernetes:yaml/v2:ConfigGroup$kubernetes:core/v1:ConfigMap::subject:first-config-group/text
- id: first-config-group/object
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        key: b25l
    kind: Secret
    metadata:
      name: object
      namespace: first-config-group
  outputs:
    __fieldManager: pulumi-kubernetes-f7d255a9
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
        namespace: first-config-group
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: 138e39a59015b2f3
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        key: b25l
    kind: Secret
    metadata:
      creationTimestamp: "2026-12-27T09:44:38Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:key: {}
        manager: pulumi-kubernetes-f7d255a9
        operation: Apply
        time: "2026-12-27T09:44:38Z"
      name: object
      namespace: first-config-group
      resourceVersion: "729"
      uid: 31bfb3e5-c0ee-4b26-92b4-ea7baa501436
    type: Opaque
  urn: urn:pulumi:first-config-group::test::kubernetes:yaml/v2:ConfigGroup$kubernetes:core/v1:Secret::subject:first-config-group/object
