# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    extra: "yes"
    greeting: hello
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-27T09:44:39Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:extra: {}
          f:greeting: {}
      manager: pulumi-kubernetes-002c6ed9
      operation: Apply
      time: "2026-12-27T09:44:39Z"
    name: app
    namespace: first-chart
    resourceVersion: "756"
    uid: 4785afd1-2121-497f-92e2-dba7836b6ec3
- apiVersion: v1
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-27T09:44:39Z"
    name: extra
    namespace: first-chart
    resourceVersion: "758"
    uid: b8c58c9a-1927-4f47-93d8-08f783c1a7c3
- apiVersion: v1
  data:
    password: Zmlyc3QtcGFzc3dvcmQ=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T09:44:39Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:password: {}
      manager: pulumi-kubernetes-0069a48b
      operation: Apply
      time: "2026-12-27T09:44:39Z"
    name: app
    namespace: first-chart
    resourceVersion: "761"
    uid: a445e258-2e6a-459c-92b0-34ea31210d42
  type: Opaque
provider:
  namespace: first-chart
resources:
- id: first-chart/app
  inputs:
    apiVersion: v1
    data:
      extra: "yes"
      greeting: hello
    kind: ConfigMap
    metadata:
      name: app
      namespace: first-chart
  outputs:
    __fieldManager: pulumi-kubernetes-002c6ed9
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        extra: "yes"
        greeting: hello
      kind: ConfigMap
      metadata:
        name: app
        namespace: first-chart
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: 1cc0b1e0d4fef252
    apiVersion: v1
    data:
      extra: "yes"
      greeting: hello
    kind: ConfigMap
    metadata:
      creationTimestamp: "2026-12-27T09:44:39Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:extra: {}
            f:greeting: {}
        manager: pulumi-kubernetes-002c6ed9
        operation: Apply
        time: "2026-12-27T09:44:39Z"
      name: app
      namespace: first-chart
      resourceVersion: "756"
      uid: 4785afd1-2121-497f-92e2-dba7836b6ec3
  urn: urn:pulumi:first-chart::test::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::subject:first-chart/app
- id: first-chart/extra
  inputs:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: extra
      namespace: first-chart
  outputs:
    __fieldManager: pulumi-kubernetes-004eae98
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: extra
        namespace: first-chart
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: e3b0c44298fc1c14
    apiVersion: v1
    kind: ConfigMap
    metadata:
      creationTimestamp: "2026-12-27T09:44:39Z"
      name: extra
      namespace: first-chart
      resourceVersion: "758"
      uid: b8c58c9a-1927-4f47-93d8-08f783c1a7c3
  urn: urn:pulumi:first-chart::test::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::subject:first-chart/extra
- id: first-chart/app
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        password: Zmlyc3QtcGFzc3dvcmQ=
    kind: Secret
    metadata:
      name: app
      namespace: first-chart
  outputs:
    __fieldManager: pulumi-kubernetes-0069a48b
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
        namespace: first-chart
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: 7a83f6ad2a3df878
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        password: Zmlyc3QtcGFzc3dvcmQ=
    kind: Secret
    metadata:
      creationTimestamp: "2026-12-27T09:44:39Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:password: {}
        manager: pulumi-kubernetes-0069a48b
        operation: Apply
        time: "2026-12-27T09:44:39Z"
      name: app
      namespace: first-chart
      resourceVersion: "761"
      uid: a445e258-2e6a-459c-92b0-34ea31210d42
    type: Opaque
  urn: urn:pulumi:first-chart::test::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::subject:first-chart/app
