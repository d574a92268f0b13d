# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    key: one
  kind: ConfigMap
  metadata:
    annotations:
      tenon/journal-1424d382: '{"manager":"pulumi-kubernetes-f6c1ed19","by":"3fc9e2bb080bc116","created":1798892339631,"at":1798892339631,"new":true}'
    creationTimestamp: "2027-01-02T12:18:59Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:key: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-1424d382: {}
      manager: pulumi-kubernetes-f6c1ed19
      operation: Apply
      time: "2027-01-02T12:18:59Z"
    name: a
    namespace: second-list
    resourceVersion: "7070"
    uid: 4533bac6-3140-40e3-9eb2-2a4c53329903
- apiVersion: v1
  data:
    dropped: one
    key: one
  kind: ConfigMap
  metadata:
    annotations:
      tenon/journal-9f548b4a: '{"manager":"pulumi-kubernetes-f6bedc95","by":"24fac29943ae6b73","created":1798892339631,"at":1798892339631,"new":true}'
    creationTimestamp: "2027-01-02T12:18:59Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:dropped: {}
          f:key: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-9f548b4a: {}
      manager: pulumi-kubernetes-f6bedc95
      operation: Apply
      time: "2027-01-02T12:18:59Z"
    name: b
    namespace: second-list
    resourceVersion: "7069"
    uid: 2a259953-67a3-407d-838c-7e6cd5862a6d
provider:
  namespace: second-list
resources:
- id: subject
  inputs:
    apiVersion: v1
    items:
    - apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        name: a
        namespace: second-list
    - apiVersion: v1
      data:
        dropped: one
        key: one
      kind: ConfigMap
      metadata:
        name: b
        namespace: second-list
    kind: ConfigMapList
  outputs:
    apiVersion: v1
    items:
    - __fieldManager: pulumi-kubernetes-f6c1ed19
      __initialApiVersion: v1
      __inputs:
        apiVersion: v1
        data:
          key: one
        kind: ConfigMap
        metadata:
          name: a
          namespace: second-list
      __tenon:
        cluster: $CLUSTER
        clusterUid: $SYSTEM_UID
        format: 1
        held: 641ec746ca772c43
        journal:
        - 1798892339631
        - 1798892339631
      apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        creationTimestamp: "2027-01-02T12:18:59Z"
        managedFields:
        - apiVersion: v1
          fieldsType: FieldsV1
          fieldsV1:
            f:data:
              f:key: {}
            f:metadata:
              f:annotations:
                f:tenon/journal-1424d382: {}
          manager: pulumi-kubernetes-f6c1ed19
          operation: Apply
          time: "2027-01-02T12:18:59Z"
        name: a
        namespace: second-list
        resourceVersion: "7070"
        uid: 4533bac6-3140-40e3-9eb2-2a4c53329903
    - __fieldManager: pulumi-kubernetes-f6bedc95
      __initialApiVersion: v1
      __inputs:
        apiVersion: v1
        data:
          dropped: one
          key: one
        kind: ConfigMap
        metadata:
          name: b
          namespace: second-list
      __tenon:
        cluster: $CLUSTER
        clusterUid: $SYSTEM_UID
        format: 1
        held: 8fbbdb5ad79caa79
        journal:
        - 1798892339631
        - 1798892339631
      apiVersion: v1
      data:
        dropped: one
        key: one
      kind: ConfigMap
      metadata:
        creationTimestamp: "2027-01-02T12:18:59Z"
        managedFields:
        - apiVersion: v1
          fieldsType: FieldsV1
          fieldsV1:
            f:data:
              f:dropped: {}
              f:key: {}
            f:metadata:
              f:annotations:
                f:tenon/journal-9f548b4a: {}
          manager: pulumi-kubernetes-f6bedc95
          operation: Apply
          time: "2027-01-02T12:18:59Z"
        name: b
        namespace: second-list
        resourceVersion: "7069"
        uid: 2a259953-67a3-407d-838c-7e6cd5862a6d
    kind: ConfigMapList
  urn: urn:pulumi:second-list::test::kubernetes:core/v1:ConfigMapList::subject
