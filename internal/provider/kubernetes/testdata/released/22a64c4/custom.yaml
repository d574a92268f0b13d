# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: second-custom.example.com/v1
  kind: Widget
  metadata:
    annotations:
      tenon/journal-1c9431f8: '{"manager":"pulumi-kubernetes-480809e0","by":"f9c8d459ec2cd3d4","created":1798892346782,"at":1798892346782,"new":true}'
    creationTimestamp: "2027-01-02T12:19:06Z"
    generation: 2
    managedFields:
    - apiVersion: second-custom.example.com/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:parts:
            k:{"name":"theirs"}:
              .: {}
              f:name: {}
      manager: operator
      operation: Apply
      time: "2027-01-02T12:19:06Z"
    - apiVersion: second-custom.example.com/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:tenon/journal-1c9431f8: {}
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
      manager: pulumi-kubernetes-480809e0
      operation: Apply
      time: "2027-01-02T12:19:06Z"
    name: widget
    namespace: second-custom
    resourceVersion: "7439"
    uid: 48fd1e89-9309-4ac9-bfc0-49cb9f1ad1ff
  spec:
    parts:
    - count: 1
      name: a
    - name: b
    - name: theirs
    size: 9007199254740993
provider:
  namespace: second-custom
resources:
- id: second-custom/widget
  inputs:
    apiVersion: second-custom.example.com/v1
    kind: Widget
    metadata:
      name: widget
      namespace: second-custom
    spec:
      parts:
      - count: 1
        name: a
      - name: b
      size: '!!int 9007199254740993'
  outputs:
    __fieldManager: pulumi-kubernetes-480809e0
    __initialApiVersion: second-custom.example.com/v1
    __inputs:
      apiVersion: second-custom.example.com/v1
      kind: Widget
      metadata:
        name: widget
        namespace: second-custom
      spec:
        parts:
        - count: 1
          name: a
        - name: b
        size: '!!int 9007199254740993'
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: a390d1651aab5391
      journal:
      - 1798892346782
      - 1798892346782
    apiVersion: second-custom.example.com/v1
    kind: Widget
    metadata:
      creationTimestamp: "2027-01-02T12:19:06Z"
      generation: 1
      managedFields:
      - apiVersion: second-custom.example.com/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:tenon/journal-1c9431f8: {}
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
        manager: pulumi-kubernetes-480809e0
        operation: Apply
        time: "2027-01-02T12:19:06Z"
      name: widget
      namespace: second-custom
      resourceVersion: "7430"
      uid: 48fd1e89-9309-4ac9-bfc0-49cb9f1ad1ff
    spec:
      parts:
      - count: 1
        name: a
      - name: b
      size: 9007199254740992
  urn: urn:pulumi:second-custom::test::kubernetes:second-custom.example.com/v1:Widget::subject
