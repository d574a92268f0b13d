# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    key: one
  kind: ConfigMap
  metadata:
    annotations:
      pulumi.com/autonamed: "true"
    creationTimestamp: "2026-12-27T09:44:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:key: {}
        f:metadata:
          f:annotations:
            f:pulumi.com/autonamed: {}
      manager: pulumi-kubernetes-8049323b
      operation: Apply
      time: "2026-12-27T09:44:57Z"
    name: subject-5c8f39e3
    namespace: first-auto-named
    resourceVersion: "1354"
    uid: 32298c48-c73e-45a2-af95-af34f70243df
provider:
  namespace: first-auto-named
resources:
- id: first-auto-named/subject-5c8f39e3
  inputs:
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      annotations:
        pulumi.com/autonamed: "true"
      name: subject-5c8f39e3
      namespace: first-auto-named
  outputs:
    __fieldManager: pulumi-kubernetes-8049323b
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        annotations:
          pulumi.com/autonamed: "true"
        name: subject-5c8f39e3
        namespace: first-auto-named
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: b8ecd5721a0212b3
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      annotations:
        pulumi.com/autonamed: "true"
      creationTimestamp: "2026-12-27T09:44:57Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:key: {}
          f:metadata:
            f:annotations:
              f:pulumi.com/autonamed: {}
        manager: pulumi-kubernetes-8049323b
        operation: Apply
        time: "2026-12-27T09:44:57Z"
      name: subject-5c8f39e3
      namespace: first-auto-named
      resourceVersion: "1354"
      uid: 32298c48-c73e-45a2-af95-af34f70243df
  urn: urn:pulumi:first-auto-named::test::kubernetes:core/v1:ConfigMap::subject
