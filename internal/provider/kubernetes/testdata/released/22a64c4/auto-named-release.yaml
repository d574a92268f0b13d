# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    extra: "yes"
    greeting: hello
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: subject-fde00ba6
      meta.helm.sh/release-namespace: second-auto-named-release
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
      time: "2027-01-02T12:18:57Z"
    name: app
    namespace: second-auto-named-release
    resourceVersion: "6979"
    uid: 51f2b368-1639-41ad-8ad8-671b75613477
- apiVersion: v1
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: subject-fde00ba6
      meta.helm.sh/release-namespace: second-auto-named-release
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
    namespace: second-auto-named-release
    resourceVersion: "6978"
    uid: 91488a9f-a019-43ee-b33d-f9a808d998de
- apiVersion: v1
  data:
    password: Zmlyc3QtcGFzc3dvcmQ=
  kind: Secret
  metadata:
    annotations:
      meta.helm.sh/release-name: subject-fde00ba6
      meta.helm.sh/release-namespace: second-auto-named-release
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
    namespace: second-auto-named-release
    resourceVersion: "6976"
    uid: d8c5d45c-dbf4-4153-ac85-bb84037115d8
  type: Opaque
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZSVlhXL2lPQlQ5SzVibllWOEM0NFF5TkhtYk1DV2tIMVFVaG53c3E1RnhuTVRGSDFIczBLWVYvMzJWc0tXenF4MnRxcFVzUWM1MTdqMzM2dHlUVnlpeG9OQ0R1dGs5VW1JR2VVWVIydUV2MElKTTVncDZyekJudFRZL01scHgxZElNZXRCQnptU0E3QUZ5MXJiajJaZmUrTXZRZFVhajBjWElUYUVGT2Y3WS9ZeHFVclBLTUNXaEIwT3BEZVljRUNVcVRnMkZGdFFHbTBaREQ1NlRIaTFJU2x5YmpwK2dCbWZZNE83L1g5M2dxb0lXUE5CYW4zTGFRelJFMElLNFlwc3plSEM2TkZ5UlBmUmt3N2tGRFJVVng0WnE2UDErem5VR1A2dCtSSHJZWXNFNzJuMU5HTGIrZHh4OEwxTEJMN0w1cGszanV3SUhyazZuUHNJQmZ3bURoVXJpYTNROXVpc1NwK1NKWTE2eUNPbHd2amlFd2F3Smc4MGV4OHNDQjVzMlhma21qV1lOYWYwMmpSWUhJaDZxblNCRkZwUjh0L0xMMUpsVk8zWnhrOFIrdFJHYmxqajhzSHRVUmZaNGRZTWQzcVRmVkxGMDNDWVZYSzZqMmROVTJEd0xadnNrZmlqdm1UL1ppWmxKMTZwSVl2OHBYMVludkZCRkdHUnRHbTBRanNheXUwZmJyODFHekhRV2JWNXV4WHNzbk52dWxIMHQ2RWliTU9BaW5JNmpKSHEyMC9pdVNlTVNFWEZWNURHNkNhYytwL09ITmxtcklwU2NremJzc0FsdFVaRkc0LzBwRHpLM3k2b2tBWS9TK1BvRlIyNXp6M3puYmxuVk9CcnY3NW0vVHFORm04YkxtMTIwUVVuMFVHYkIxWmR3YnBva3N2azk4MHN5OTkycFhDQWllSk9pYy93cGlSY3ZtZU8yM1R6b1NCZTNQQzEzOHcwbjdmZzlOdlV2dy9uTTNvMGVlTWNuWDFZOVB4d2xQOTgvOWJIeTNYeXB6TzBLL2UvWm4rWTBjNmZTVEc1WFB0K0paVDh6YUVHaE1zTjYwZjE5WlpEcjJhTWhjdDNMOGNWazdLYncrSWNGRDVnM25WSmZJWDAyTllhZXFSdHF3YUttMURCWlFBK1dsSFBWYVZ5VGtncjhwdkxUMDNzdGhMcEMzVmtqNVBXbjI4cWM4Uzc5NlozL1pEYTVjQzh2UjJtL21Fcm1yT2lJVlZqckoxVjNIdENieU9BTUhDMG9zR1E1MVFaNmNEQVliT1Vuc0ZKTlRhZ0hjRlY5L3ZldDI4cjNEZmJBd2Q3S1BaT1pCMWFVMU5SczVac1ZlT0MxMjk0KzFYRXJ0YW1aTEw2ZEFtOGNQTEQ5QjZzdFBHN2xWbjZBelNld0xpbkkyYk5wYXFwQnFYZ0dUTWswNk0zcHQrNlhrcjF1aEFXMEFsZ0NtakVEU2xwVElDaVdHdFNVcURwanNnQ21wQUxnQWpNNS9GV1gwMzZ3ZDdqNlphTTl0SlVBdktuQUE3MElPcWhYU2RkMFMvVVdmckRSanhQcXkvWHovTm1KYmF1M1ZWMWgwbjkxS0ZFeUcrREdxRUdIWjRPYWNvbzE3YjI2NHUwUFFVMnBPZ0VSamVIeHp3QUFBUC8vMEpzamlLOEdBQUE9
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-02T12:18:57Z"
    labels:
      modifiedAt: "1798892337"
      name: subject-fde00ba6
      owner: helm
      status: deployed
      tenon-creator: dcdbd156d003c5e1
      tenon-install: "1"
      tenon-owner: 889bc9bc64065de3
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
      time: "2027-01-02T12:18:57Z"
    name: sh.helm.release.v1.subject-fde00ba6.v1
    namespace: second-auto-named-release
    resourceVersion: "6980"
    uid: f50adea4-6e69-41d5-a6b6-8b12876444ad
  type: helm.sh/release.v1
provider:
  namespace: second-auto-named-release
resources:
- id: second-auto-named-release/subject-fde00ba6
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
    name: subject-fde00ba6
    namespace: second-auto-named-release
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
        name: subject-fde00ba6
        namespace: second-auto-named-release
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
          password: first-password
        verify: false
        version: 1.0.0
        waitForJobs: false
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      crdsCurrent: true
      firstDeployed: 1798892336
      firstDeployedNanos: 923334390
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
    name: subject-fde00ba6
    namespace: second-auto-named-release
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
      name: subject-fde00ba6
      namespace: second-auto-named-release
      revision: 1
      status: deployed
      version: 1.0.0
    timeout: 300
    values:
      password:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        value: first-password
    verify: false
    version: 1.0.0
    waitForJobs: false
  urn: urn:pulumi:second-auto-named-release::test::kubernetes:helm.sh/v3:Release::subject
