# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    extra: "yes"
    greeting: hi
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: app
      meta.helm.sh/release-namespace: second-release
    creationTimestamp: "2027-01-02T12:18:57Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:extra: {}
          f:greeting: {}
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
      manager: pulumi-resource-kubernetes
      operation: Update
      time: "2027-01-02T12:18:58Z"
    name: app
    namespace: second-release
    resourceVersion: "7015"
    uid: c05119f9-9059-49e6-9f3e-7b4fd1b61e3b
- apiVersion: v1
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: app
      meta.helm.sh/release-namespace: second-release
    creationTimestamp: "2027-01-02T12:18:57Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
      manager: pulumi-resource-kubernetes
      operation: Update
      time: "2027-01-02T12:18:57Z"
    name: extra
    namespace: second-release
    resourceVersion: "6987"
    uid: 1708bafb-97f5-4a9f-a7ae-bd5627dbbf43
- apiVersion: v1
  data:
    password: Zmlyc3QtcGFzc3dvcmQ=
  kind: Secret
  metadata:
    annotations:
      meta.helm.sh/release-name: app
      meta.helm.sh/release-namespace: second-release
    creationTimestamp: "2027-01-02T12:18:57Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:password: {}
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
        f:type: {}
      manager: pulumi-resource-kubernetes
      operation: Update
      time: "2027-01-02T12:18:57Z"
    name: app
    namespace: second-release
    resourceVersion: "6985"
    uid: cc9f74f4-3e0b-4d55-a42c-5d686fa9f814
  type: Opaque
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZSVVhXL2lPQlQ5SzVibllWOEM0NFF5a0x4Tm1CTFNEeW9LUXo0MnE1RnhUT0xpanloMmFOT0svNzVLVU51WjFZNVcxVXFXSU9mYTk1NTdkZTU1Z1JJTENqMklxd3Bha01tOWd0NEwzTE5hbXg4NXJiaHFhUTQ5NkNCbk1rRDJBRGtiMi9Ic3FUZWVETkZrWWsrL2pKeHBDaTNJOFFjZjVGU1RtbFdHS1FrOUdFcHRNT2VBS0ZGeGFpaTBvRGJZTkJwNlVEY1ZyVFhOYVE1UEZpUWxyazNIVVZDRGMyeHc5LytYSm82MDF1ZXM5aEFORWJRZ3J0ajJEVHc2WFJxdXlBRjZzdUhjZ29hS2ltTkROZlQrZk12MUJuNVd1d2RLakI2MldQQ09lRjhUaHEzL0hRZmZpMVR3aTN5eGJkUDR0c0NCcTlPWmozREFuOE5ncVpMNENsMk5ib3ZFS1huaW1PYzhRanBjTEk5aE1HL0NZSHZBOGFyQXdiWk4xNzVKbzNsRFdyOU5vK1dSaVB0cUowaVJCeVhmcmYweWRlYlZqbDFjSjdGZmJjVzJKUTQvN2g1VWtUOWNYbU9ITitrM1Zhd2N0MGtGbDV0by9qZ1ROcytEK1NHSjc4czc1azkyWW03U2pTcVMySC9jcjZvelhxZ2lEUEkyamJZSVIyUFozYVB0MTJZcjVqcVB0czgzNGowV0xteDN4cjRXZEtSTkdIQVJ6c1pSRWozWmFYemJwSEdKaUxnczlqRzZEbWMrcDR2N050bW9JcFNja3pic3NBbHRVWkZHNDhNNUR6STNxNm9rQVkvUytPb1pSMjV6eDN6bmRsWFZPQm9mN3BpL1NhTmxtOGFyNjEyMFJVbDBYK2JCNVpkd1lab2tzdmtkODB1eThOMlpYQ0lpZUpPaXQvaGpFaStmYzhkdHUzblFrUzV1ZUZydUZsdE8ydkY3Yk9aUHc4WGMzbzN1ZWNkbnY2cDZmamhLZnI1LzdtUHR1L3VWTWpkcjlMOW5mNTdUM0oxSk03bForM3duVnYzTW9BV0Z5ZzNyUmZmcjFpRFhzMGRENUxyVDhjVms3S2J3OUpjRmo1ZzNuVkpmSUgweU5ZYWVxUnRxd2FLbTFEQlpRQStXbEhQVmFWeVRrZ3I4cXZMejEzc3RoTHBDM2RrZzVQV24yOHM5NDEzNjg1di9aRGE1Y0tmVFVkb3ZwcEo3Vm5URUtxejFvNm83RytpTlpQQUduQ3dvc0dSN3FnMzA0R0F3eU9RbnNGWk5UYWdIY0ZWOS92ZXR5K1Q3Qm52Z2FHZnl3R1R1Z1RVbE5UV1pmTFVDRDd4MDI5dW5PbVZTbTVySjR0czU4TXJCQTlrL1dHWHdsTWxNZm9ETko3QXBLZGl6SjlQVVZJTlM4UnlZa21uUW05TWYzUzhsQjkwSUMyZ0ZzQVEwWndhVXRLWkFVQ3cxcUNsUmRjNWtBVXhKQmNBRlpuTDR1eTVuL1dCdmNmWGJSbnNva3dDOHFzQUR2UWc2cUZkSjEzUkxkUVkvMk9qSENmWGwrbm4rN01TMjFkdXFyakRweEtRcFVUSWYxSlJUckdsdjBCVnZmd2hxU3RXcGhtZ01UMzhIQUFELy8wdmlycENiQmdBQQ==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-02T12:18:57Z"
    labels:
      modifiedAt: "1798892337"
      name: app
      owner: helm
      status: superseded
      tenon-creator: 26644fc1a9ed3c1c
      tenon-install: "1"
      tenon-owner: cc3b3c8e2f8ae3bc
      tenon-revision: "1"
      version: "1"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:tenon-creator: {}
            f:tenon-install: {}
            f:tenon-owner: {}
            f:tenon-revision: {}
            f:version: {}
        f:type: {}
      manager: pulumi-kubernetes
      operation: Update
      time: "2027-01-02T12:18:58Z"
    name: sh.helm.release.v1.app.v1
    namespace: second-release
    resourceVersion: "7017"
    uid: b730f9ea-41c3-4438-b492-a39907b5ef81
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZSVWJXL2lPaFA5SzVIM3cvTWxzRTRvQzhtM0RWdEMra0pGb2VUbDRXcGxISk80K0NXS0hkcTA0cjlmT2FpMGUzVlhxK3BLa1NBejlwa3prelBuRlFqRUNmQUJxaXBnQXlwMkV2aXZZRWRycFgvbXBHS3lKVG53Z1F2ZFVRODZQZWl1SE5kM3h2NXcxSWVqa1RQK05uREhHYkFCUTMrNk1PNWZERWFPT3g0TXY1a0xPVkc0cHBXbVVnQWZQRlJGalhKaVlja3JSalFCTmxBYTZVWUJINXhSanpiQUphcTFZY2lKUmpuU3lQei9wWVVEcWRVSjArbkRQZ1EyUUJWZG40TUgxOEF3aWZmQUZ3MWpOdENFVnd4cG9vRC8velBXT2ZoVmJoOEoxcXJmSXM0TTdhNG1pTnJnQVlVUFJjYlpSVDVidDFseVc2RFFVOWtrZ0Noa0wxRTRsMmx5QmE4R3QwWHFsaXgxOVVzZVF4WE41b2NvbkRaUnVONmpaRkdnY04xbXkwQm44YlRCYmRCbThmeUErWDIxNWJqSXc1SnRsMEdadWROcVN5K3UweVNvMW56ZFlwY2R0byt5eUI4dnI1SExtdXlITEJhdTEyU2NpVlU4Zlpwd2grWGhkSjhtOStVZERVWmJQdFhaU2hacEVqenRGdFVwWHNnaUN2TTJpOWNReFVOaHpwSDJlN1BtVTVYSDY1Y2IvcDZMWm80M29kOExNbEE2Q2htUEpzTTRqWitkTExsdHNxU0VtRjhXdXdSZVI1T0FrZGw5bTY1a0VRbkdjQnVaMklpMHNNamk0ZjZFQS9YTm9pcHh5T0lzdVhwQnNkZmMwY0M5WFZRMWlvZjdPeHFzc25qZVpzbmllaHV2WVJyZmwzbDQrUzJhNlNhTkhYWkhneExQQW04aTVoQnoxbVR3bkg5S2svbEw3bnF0bVFjWnFPS0daZVYydG1hNEhiN25Kc0U0bWsyZDdlQ2VHVDY3UmRYeFEzSDY4ZnlwajJYZzdSWlMzeXpoZjU3OWFVNVRieUwwNkdZWnNDMWZkRE1ETnVBeTE3UVQzYTg3QXozZkdmU2g1NDJIRjZPaGw0SGpYelk0SU5ZWXBiNEM4cXhyQkh4ZE44UUdSVTJJcHFJQVBpZ0pZOUpvWE9HU2NQU204dFBiZXkwSVRTSHpyQ0QwdThkczVZNHlBMys2ODBkbW93dHZQQjVrM1dKS3NhT0ZJZmFSQ3dVMnFKQlNUN0kycHREWlN1OGNPTnFBSTBGM1JHbmdnMTZ2dHhGZnJLVnNha3g4QzFYVjEzL2Z3bzE0MzJqZk9qZ2JzYWNpOTYwbHdUWFJHL0ZtRGI3MWFyYTVnenB1aE5JMUZjV1BVK0tOZzI5dC9zRnFBNDRic1JHZllQUEZXcFhFMnRGbjNkUkVXYVZrdWFWTHFxek9yUDVuZmduZXE0YmJscElXRWhiSnFiWktVaE9MRXlTVVZSTXM2NXlLd3RJbDRSWXFFQlg5MzNVNTZRWjlpNnJmTnRxRk5zS3kzcjZFYjVYVXZIZVNNUjIzUkczQUo3djhQSnV1WERmTWo3YnMycDNIcWdwaG95eEZzQlI1cnlhTUlFVTZ0NjVZKzVNVFhVb2pHYXdRT1A0ZEFBRC8vMS9tVHplbUJnQUE=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-02T12:18:58Z"
    labels:
      modifiedAt: "1798892337"
      name: app
      owner: helm
      status: deployed
      tenon-creator: 26644fc1a9ed3c1c
      tenon-install: "1"
      tenon-owner: cc3b3c8e2f8ae3bc
      tenon-revision: "2"
      version: "2"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:tenon-creator: {}
            f:tenon-install: {}
            f:tenon-owner: {}
            f:tenon-revision: {}
            f:version: {}
        f:type: {}
      manager: pulumi-kubernetes
      operation: Update
      time: "2027-01-02T12:18:58Z"
    name: sh.helm.release.v1.app.v2
    namespace: second-release
    resourceVersion: "7018"
    uid: 71c117a7-617f-4d80-b18b-4668f4bbccc9
  type: helm.sh/release.v1
provider:
  namespace: second-release
resources:
- id: second-release/app
  inputs:
    allowNullValues: false
    atomic: false
    chart: testdata/released/chart
    checksum: 8595e192f19d9ad6deeb110587200d1f
    cleanupOnFail: false
    createNamespace: false
    dependencyUpdate: false
    description: ""
    devel: false
    disableCRDHooks: false
    disableOpenapiValidation: false
    disableWebhooks: false
    forceUpdate: false
    keyring: ""
    lint: false
    name: app
    namespace: second-release
    postrender: ""
    recreatePods: false
    renderSubchartNotes: false
    replace: false
    resetValues: false
    reuseValues: false
    skipAwait: false
    skipCrds: false
    timeout: 300
    values:
      greeting: hi
      password:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        value: first-password
    verify: false
    version: 1.0.0
    waitForJobs: false
  outputs:
    __inputs:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        allowNullValues: false
        atomic: false
        chart: testdata/released/chart
        checksum: 8595e192f19d9ad6deeb110587200d1f
        cleanupOnFail: false
        createNamespace: false
        dependencyUpdate: false
        description: ""
        devel: false
        disableCRDHooks: false
        disableOpenapiValidation: false
        disableWebhooks: false
        forceUpdate: false
        keyring: ""
        lint: false
        name: app
        namespace: second-release
        postrender: ""
        recreatePods: false
        renderSubchartNotes: false
        replace: false
        resetValues: false
        reuseValues: false
        skipAwait: false
        skipCrds: false
        timeout: 300
        values:
          greeting: hi
          password: first-password
        verify: false
        version: 1.0.0
        waitForJobs: false
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      crdsCurrent: true
      firstDeployed: 1798892337
      firstDeployedNanos: 77186328
      format: 1
    allowNullValues: false
    atomic: false
    chart: testdata/released/chart
    cleanupOnFail: false
    createNamespace: false
    dependencyUpdate: false
    description: ""
    devel: false
    disableCRDHooks: false
    disableOpenapiValidation: false
    disableWebhooks: false
    forceUpdate: false
    keyring: ""
    lint: false
    name: app
    namespace: second-release
    postrender: ""
    recreatePods: false
    renderSubchartNotes: false
    replace: false
    resetValues: false
    resourceNames:
      ConfigMap/v1:
      - app
      - extra
      Secret/v1:
      - app
    reuseValues: false
    skipAwait: false
    skipCrds: false
    status:
      appVersion: ""
      chart: app
      name: app
      namespace: second-release
      revision: 2
      status: deployed
      version: 1.0.0
    timeout: 300
    values:
      greeting: hi
      password:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        value: first-password
    verify: false
    version: 1.0.0
    waitForJobs: false
  urn: urn:pulumi:second-release::test::kubernetes:helm.sh/v3:Release::subject
