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
      tenon/journal-55ef3bac: '{"manager":"pulumi-kubernetes-b8396a13","by":"d06897f9e121d920","created":1798892341707,"at":1798892341707,"new":true,"patch":true,"taken":[{"lost":true,"owners":[{"apiVersion":"v1","manager":"vendor","operation":"Apply","time":"2027-01-02T12:19:01Z"}],"path":["f:data","f:password"],"secret":true,"value":null},{"lost":true,"owners":[{"apiVersion":"v1","manager":"vendor","operation":"Apply","time":"2027-01-02T12:19:01Z"}],"path":["f:data","f:user"],"secret":true,"value":null}]}'
    creationTimestamp: "2027-01-02T12:19:01Z"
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
            f:tenon/journal-55ef3bac: {}
      manager: pulumi-kubernetes-b8396a13
      operation: Apply
      time: "2027-01-02T12:19:01Z"
    name: login
    namespace: second-secret-patch
    resourceVersion: "7154"
    uid: 4d2dbfbf-f282-41b8-832a-1d9cc6d72b0a
  type: Opaque
provider:
  namespace: second-secret-patch
resources:
- id: second-secret-patch/login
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
      namespace: second-secret-patch
  outputs:
    __fieldManager: pulumi-kubernetes-b8396a13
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
        namespace: second-secret-patch
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: ac72cb9dac531994
      journal:
      - 1798892341707
      - 1798892341707
      taken:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        value:
        - owners:
          - apiVersion: v1
            manager: vendor
            operation: Apply
            time: "2027-01-02T12:19:01Z"
          path:
          - f:data
          - f:password
          secret: true
          value: dmVuZG9y
        - owners:
          - apiVersion: v1
            manager: vendor
            operation: Apply
            time: "2027-01-02T12:19:01Z"
          path:
          - f:data
          - f:user
          secret: true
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
      creationTimestamp: "2027-01-02T12:19:01Z"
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
              f:tenon/journal-55ef3bac: {}
        manager: pulumi-kubernetes-b8396a13
        operation: Apply
        time: "2027-01-02T12:19:01Z"
      name: login
      namespace: second-secret-patch
      resourceVersion: "7154"
      uid: 4d2dbfbf-f282-41b8-832a-1d9cc6d72b0a
    type: Opaque
  urn: urn:pulumi:second-secret-patch::test::kubernetes:core/v1:SecretPatch::subject
