# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    extra: "yes"
    greeting: hello
  kind: ConfigMap
  metadata:
    annotations:
      tenon/journal-bb85e526: '{"manager":"pulumi-kubernetes-7025f57b","by":"fffbb260b543538d","created":1798892336140,"at":1798892336140,"new":true}'
    creationTimestamp: "2027-01-02T12:18:56Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:extra: {}
          f:greeting: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-bb85e526: {}
      manager: pulumi-kubernetes-7025f57b
      operation: Apply
      time: "2027-01-02T12:18:56Z"
    name: app
    namespace: second-chart
    resourceVersion: "6965"
    uid: e4ee59ca-879a-44ee-9c05-ec08fbc8f987
- apiVersion: v1
  kind: ConfigMap
  metadata:
    annotations:
      tenon/journal-81914473: '{"manager":"pulumi-kubernetes-7040e655","by":"bb4346754f410c8f","created":1798892336215,"at":1798892336215,"new":true}'
    creationTimestamp: "2027-01-02T12:18:56Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:tenon/journal-81914473: {}
      manager: pulumi-kubernetes-7040e655
      operation: Apply
      time: "2027-01-02T12:18:56Z"
    name: extra
    namespace: second-chart
    resourceVersion: "6967"
    uid: 0f0d86ae-ea74-4ea3-9c06-af298a40e26b
- apiVersion: v1
  data:
    password: Zmlyc3QtcGFzc3dvcmQ=
  kind: Secret
  metadata:
    annotations:
      tenon/journal-a177be26: '{"manager":"pulumi-kubernetes-70663b59","by":"e2aca4570fde2b8d","created":1798892336285,"at":1798892336285,"new":true}'
    creationTimestamp: "2027-01-02T12:18:56Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:password: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-a177be26: {}
      manager: pulumi-kubernetes-70663b59
      operation: Apply
      time: "2027-01-02T12:18:56Z"
    name: app
    namespace: second-chart
    resourceVersion: "6968"
    uid: 5a3f9c3c-23a6-446f-9567-6eec166e4ad8
  type: Opaque
provider:
  namespace: second-chart
resources:
- id: second-chart/app
  inputs:
    apiVersion: v1
    data:
      extra: "yes"
      greeting: hello
    kind: ConfigMap
    metadata:
      name: app
      namespace: second-chart
  outputs:
    __fieldManager: pulumi-kubernetes-7025f57b
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        extra: "yes"
        greeting: hello
      kind: ConfigMap
      metadata:
        name: app
        namespace: second-chart
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: a13240ecd4039964
      journal:
      - 1798892336140
      - 1798892336140
    apiVersion: v1
    data:
      extra: "yes"
      greeting: hello
    kind: ConfigMap
    metadata:
      creationTimestamp: "2027-01-02T12:18:56Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:extra: {}
            f:greeting: {}
          f:metadata:
            f:annotations:
              f:tenon/journal-bb85e526: {}
        manager: pulumi-kubernetes-7025f57b
        operation: Apply
        time: "2027-01-02T12:18:56Z"
      name: app
      namespace: second-chart
      resourceVersion: "6965"
      uid: e4ee59ca-879a-44ee-9c05-ec08fbc8f987
  urn: urn:pulumi:second-chart::test::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::subject:second-chart/app
- id: second-chart/extra
  inputs:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: extra
      namespace: second-chart
  outputs:
    __fieldManager: pulumi-kubernetes-7040e655
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: extra
        namespace: second-chart
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 7f25cc3b6ca793e8
      journal:
      - 1798892336215
      - 1798892336215
    apiVersion: v1
    kind: ConfigMap
    metadata:
      creationTimestamp: "2027-01-02T12:18:56Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:tenon/journal-81914473: {}
        manager: pulumi-kubernetes-7040e655
        operation: Apply
        time: "2027-01-02T12:18:56Z"
      name: extra
      namespace: second-chart
      resourceVersion: "6967"
      uid: 0f0d86ae-ea74-4ea3-9c06-af298a40e26b
  urn: urn:pulumi:second-chart::test::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::subject:second-chart/extra
- id: second-chart/app
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        password: Zmlyc3QtcGFzc3dvcmQ=
    kind: Secret
    metadata:
      name: app
      namespace: second-chart
  outputs:
    __fieldManager: pulumi-kubernetes-70663b59
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        value:
          password: Zmlyc3QtcGFzc3dvcmQ=
      kind: Secret
      metadata:
        name: app
        namespace: second-chart
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 7e9db6b3422ff677
      journal:
      - 1798892336285
      - 1798892336285
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        password: Zmlyc3QtcGFzc3dvcmQ=
    kind: Secret
    metadata:
      creationTimestamp: "2027-01-02T12:18:56Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:password: {}
          f:metadata:
            f:annotations:
              f:tenon/journal-a177be26: {}
        manager: pulumi-kubernetes-70663b59
        operation: Apply
        time: "2027-01-02T12:18:56Z"
      name: app
      namespace: second-chart
      resourceVersion: "6968"
      uid: 5a3f9c3c-23a6-446f-9567-6eec166e4ad8
    type: Opaque
  urn: urn:pulumi:second-chart::test::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::subject:second-chart/app
