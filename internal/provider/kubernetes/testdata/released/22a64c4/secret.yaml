# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    password: Zmlyc3QtcGFzc3dvcmQ=
    token: dG9rZW4=
    user: YWRtaW4=
  kind: Secret
  metadata:
    annotations:
      tenon/journal-69a04698: '{"manager":"pulumi-kubernetes-48f366a6","by":"013aa629326a5983","created":1798892349187,"at":1798892349187,"new":true}'
    creationTimestamp: "2027-01-02T12:19:09Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:password: {}
          f:token: {}
          f:user: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-69a04698: {}
      manager: pulumi-kubernetes-48f366a6
      operation: Apply
      time: "2027-01-02T12:19:09Z"
    name: login
    namespace: second-secret
    resourceVersion: "7588"
    uid: aa51606d-3a30-4ad0-b791-7dc568d14ae0
  type: Opaque
provider:
  namespace: second-secret
resources:
- id: second-secret/login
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
      namespace: second-secret
  outputs:
    __fieldManager: pulumi-kubernetes-48f366a6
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
        namespace: second-secret
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 7db2800641115bd6
      journal:
      - 1798892349187
      - 1798892349187
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        password: Zmlyc3QtcGFzc3dvcmQ=
        token: dG9rZW4=
        user: YWRtaW4=
    kind: Secret
    metadata:
      creationTimestamp: "2027-01-02T12:19:09Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:password: {}
            f:token: {}
            f:user: {}
          f:metadata:
            f:annotations:
              f:tenon/journal-69a04698: {}
        manager: pulumi-kubernetes-48f366a6
        operation: Apply
        time: "2027-01-02T12:19:09Z"
      name: login
      namespace: second-secret
      resourceVersion: "7588"
      uid: aa51606d-3a30-4ad0-b791-7dc568d14ae0
    type: Opaque
  urn: urn:pulumi:second-secret::test::kubernetes:core/v1:Secret::subject
