# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: first-custom.example.com/v1
  kind: Widget
  metadata:
    creationTimestamp: "2026-12-27T09:44:49Z"
    generation: 2
    managedFields:
    - apiVersion: first-custom.example.com/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:parts:
            k:{"name":"theirs"}:
              .: {}
              f:name: {}
      manager: operator
      operation: Apply
      time: "2026-12-27T09:44:49Z"
    - apiVersion: first-custom.example.com/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:parts:
            k:{"name":"a"}:
              .: {}
              f:count: {}
              f:name: {}
            k:{"name":"b"}:
              .: {}
              f:name: {}
          f:size: {}
      manager: pulumi-kubernetes-e39af237
      operation: Apply
      time: "2026-12-27T09:44:49Z"
    name: widget
    namespace: first-custom
    resourceVersion: "1007"
    uid: 6572f3e4-8ad8-47fa-9a67-9a0c58724c08
  spec:
    parts:
    - count: 1
      name: a
    - name: b
    - name: theirs
    size: 9007199254740993
provider:
  namespace: first-custom
resources:
- id: first-custom/widget
  inputs:
    apiVersion: first-custom.example.com/v1
    kind: Widget
    metadata:
      name: widget
      namespace: first-custom
    spec:
      parts:
      - count: 1
        name: a
      - name: b
      size: '!!int 9007199254740993'
  outputs:
    __fieldManager: pulumi-kubernetes-e39af237
    __initialApiVersion: first-custom.example.com/v1
    __inputs:
      apiVersion: first-custom.example.com/v1
      kind: Widget
      metadata:
        name: widget
        namespace: first-custom
      spec:
        parts:
        - count: 1
          name: a
        - name: b
        size: '!!int 9007199254740993'
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: 80f3b9d20ff757e6
    apiVersion: first-custom.example.com/v1
    kind: Widget
    metadata:
      creationTimestamp: "2026-12-27T09:44:49Z"
      generation: 1
      managedFields:
      - apiVersion: first-custom.example.com/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:spec:
            f:parts:
              k:{"name":"a"}:
                .: {}
                f:count: {}
                f:name: {}
              k:{"name":"b"}:
                .: {}
                f:name: {}
            f:size: {}
        manager: pulumi-kubernetes-e39af237
        operation: Apply
        time: "2026-12-27T09:44:49Z"
      name: widget
      namespace: first-custom
      resourceVersion: "1006"
      uid: 6572f3e4-8ad8-47fa-9a67-9a0c58724c08
    spec:
      parts:
      - count: 1
        name: a
      - name: b
      size: 9007199254740992
  urn: urn:pulumi:first-custom::test::kubernetes:first-custom.example.com/v1:Widget::subject
