# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    password: Zmlyc3QtcGFzc3dvcmQ=
    token: dG9rZW4=
    user: YWRtaW4=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T09:45:01Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:password: {}
          f:token: {}
          f:user: {}
      manager: pulumi-kubernetes-4591cde0
      operation: Apply
      time: "2026-12-27T09:45:01Z"
    name: login
    namespace: first-secret
    resourceVersion: "1406"
    uid: 8e511a94-3416-4099-8149-3d990f485d58
  type: Opaque
provider:
  namespace: first-secret
resources:
- id: first-secret/login
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        password: Zmlyc3QtcGFzc3dvcmQ=
        token: dG9rZW4=
        user: YWRtaW4=
    kind: Secret
    metadata:
      name: login
      namespace: first-secret
  outputs:
    __fieldManager: pulumi-kubernetes-4591cde0
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        value:
          password: Zmlyc3QtcGFzc3dvcmQ=
          token: dG9rZW4=
          user: YWRtaW4=
      kind: Secret
      metadata:
        name: login
        namespace: first-secret
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: 82cd85c9c6de24b5
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        password: Zmlyc3QtcGFzc3dvcmQ=
        token: dG9rZW4=
        user: YWRtaW4=
    kind: Secret
    metadata:
      creationTimestamp: "2026-12-27T09:45:01Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:password: {}
            f:token: {}
            f:user: {}
        manager: pulumi-kubernetes-4591cde0
        operation: Apply
        time: "2026-12-27T09:45:01Z"
      name: login
      namespace: first-secret
      resourceVersion: "1406"
      uid: 8e511a94-3416-4099-8149-3d990f485d58
    type: Opaque
  urn: urn:pulumi:first-secret::test::kubernetes:core/v1:Secret::subject
