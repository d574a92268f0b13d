# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    password: b3Vycw==
    user: b3Vycw==
  kind: Secret
  metadata:
    annotations:
      pulumi.com/patchForce: "true"
    creationTimestamp: "2026-12-27T09:44:46Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:password: {}
          f:user: {}
        f:metadata:
          f:annotations:
            f:pulumi.com/patchForce: {}
      manager: pulumi-kubernetes-bafe8e50
      operation: Apply
      time: "2026-12-27T09:44:46Z"
    name: login
    namespace: first-secret-patch
    resourceVersion: "936"
    uid: 7e744c4a-d54f-4e4e-8c73-147ac28af939
  type: Opaque
provider:
  namespace: first-secret-patch
resources:
- id: first-secret-patch/login
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        password: b3Vycw==
        user: b3Vycw==
    kind: Secret
    metadata:
      annotations:
        pulumi.com/patchForce: "true"
      name: login
      namespace: first-secret-patch
  outputs:
    __fieldManager: pulumi-kubernetes-bafe8e50
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        value:
          password: b3Vycw==
          user: b3Vycw==
      kind: Secret
      metadata:
        annotations:
          pulumi.com/patchForce: "true"
        name: login
        namespace: first-secret-patch
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: 20a08a85cf9c3b3f
      taken:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        value:
        - owners:
          - apiVersion: v1
            manager: vendor
            operation: Apply
            time: "2026-12-27T09:44:46Z"
          path:
          - f:data
          - f:password
          value: dmVuZG9y
        - owners:
          - apiVersion: v1
            manager: vendor
            operation: Apply
            time: "2026-12-27T09:44:46Z"
          path:
          - f:data
          - f:user
          value: dmVuZG9y
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        password: b3Vycw==
        user: b3Vycw==
    kind: Secret
    metadata:
      annotations:
        pulumi.com/patchForce: "true"
      creationTimestamp: "2026-12-27T09:44:46Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:password: {}
            f:user: {}
          f:metadata:
            f:annotations:
              f:pulumi.com/patchForce: {}
        manager: pulumi-kubernetes-bafe8e50
        operation: Apply
        time: "2026-12-27T09:44:46Z"
      name: login
      namespace: first-secret-patch
      resourceVersion: "936"
      uid: 7e744c4a-d54f-4e4e-8c73-147ac28af939
    type: Opaque
  urn: urn:pulumi:first-secret-patch::test::kubernetes:core/v1:SecretPatch::subject
