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
      meta.helm.sh/release-namespace: first-release
    creationTimestamp: "2026-12-27T09:44:41Z"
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
      time: "2026-12-27T09:44:43Z"
    name: app
    namespace: first-release
    resourceVersion: "833"
    uid: 0ce35e79-eb90-47df-a37b-91f12c8f5606
- apiVersion: v1
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: app
      meta.helm.sh/release-namespace: first-release
    creationTimestamp: "2026-12-27T09:44:41Z"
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
      time: "2026-12-27T09:44:41Z"
    name: extra
    namespace: first-release
    resourceVersion: "810"
    uid: 5592b1e2-0d42-417d-b477-75cd87c01a39
- apiVersion: v1
  data:
    password: Zmlyc3QtcGFzc3dvcmQ=
  kind: Secret
  metadata:
    annotations:
      meta.helm.sh/release-name: app
      meta.helm.sh/release-namespace: first-release
    creationTimestamp: "2026-12-27T09:44:41Z"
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
      time: "2026-12-27T09:44:41Z"
    name: app
    namespace: first-release
    resourceVersion: "809"
    uid: 1d422d45-db6f-4782-bda5-b4be979c2063
  type: Opaque
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZSVTcyL2FTQkQ5VjFiYkQvZkYwTFdCRXZ5dHBzVzRTWWdJRlA4NFR0VmlEL2FHL1dGNTF5Uk94UDkrc2xGSXI3cnFGSjIwRXZqTjdzeWIwWnYzZ2lVVmdGMU15eEpibU1tOXd1NEwzck5LbXg4WmxGdzFrR0VYTzhUNTFMT2Ruak5lazRrN0hMcER1ejhZT2lON05CamJDYll3cCs5OGtJRk9LMVlhcGlSMmNTQzFvWnlqVkltU2d3RnNZVzJvcVRWMnNhNUxxRFJra09HVGhkT0NWcWJsS01EUWpCcmEvdjlIRTBlbzlEbXIzU2Q5Z2kxTVM3YTVnRWVuVGNOVmVzQ3VyRG0zc0FGUmNtcEFZL2ZQUzY0TCtGSHRIaUExdXQ5UXdWdmlYVTBjTk41MzZuL1BFOEdIMlh6VEpORnRUdjJKVHFZZW9UNS9EdnlGaXFOdjVOdmdObytkZ3NlT2VjNUNvb1A1NGhqNHN6cndOd2NhTFhQcWI1cGs1Wmtrbk5WcDR6Vkp1RGltNHI3Y2lUVFAvSUx2Vmw2Uk9MTnl4NGJYY2VTVkc3RnBVb2NmZHc4cXp4NitYbE9IMThrWGxTK2RTWjBJTHRmaDdIRXFiSjc1czBNYzNSZDN6QnZ2eE13a2E1WEhrZmU0WDVablBGZDU0R2RORW00SURVZXl2UWZONTNvalpqb0xOODgzNGkwV3pPM0psSDNPWWFCTjRITVJURWRoSEQ3WlNYUmJKMUZCVXZFMTMwZmtPcGg2SE9iM1RieFdlU0E1VDV1Z3hjYlFrRHdKUjRkekhtSnVsbVdSK2p4TW9tL1BOSnpVZDh4emJwZGxSY1BSNFk1NTZ5UmNORW0wdk42Rkd4S0g5MFhtZi8wVXpFMGRoemEvWTE2UnpyM0pWQzVJS25pZGtFdjhNWTRXejVremFkcDV3RURuTnp3cGR2TU5UNXZSVzJ6cVhRWHptYjBiM1BPV3ozNVpkdnhvR1A5OC85ekh5cHZzbDhyY3JNai9udjE1VHJQSlZKcnh6Y3JqTzdIc1pvWXRMRlJtV0NlNlg3YkdjVWQybnpoang3NjZHbDBsK1BTWGhZK1UxNjFTWHpBOG1ZcGkxMVExV0RpdkFBeVRPWFp4QVp5clZ1TTZMVURRVjVXZnY5NXFFVUxzWG5mV2hMamRhZmR5ejNpYi92em1QNW1SeWFlcndUanBGbFBKUGN0YllpWFYrbEZWclExMFJ0SzdBQ2NMQ3lyWkhyVEJMdTcxZWx2NUFhMVVYYVhnSWxxV0gvOTk2N2J5YllOZGRMUzM4c0JrNXFJVnBCV1lyWHkxQWhlOXROdmJwVHB0cFRZVmsvbVhjK0NWZzR1MnY3RGE0dE5XYnVVNzJIeEE2d0xRbmoyWnVnS05Dc1V6WkFxbVVXZE9mN1Mva0I1MExTeWtGYUlTUWNZTUtxQUNKSUJLalNwSVZaVXhtU05UZ0VBMHAwejJmOWZsdEJ2c0xTMS8yMmdIYlNWQ3J5cHdVU2VDRnVwVTBqYmRnTjdpZHpiNmZrSmR1VzZlUHp1eGJYVzJxa3Vhd2tVVkZYQ2dHanAvTG5uelE0QXBWQ3VhVkZOOCtqc0FBUC8vRk1FTnVKb0dBQUE9
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T09:44:41Z"
    labels:
      modifiedAt: "1798364681"
      name: app
      owner: helm
      status: superseded
      tenon-owner: 1e1f297190f0e5e0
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
            f:tenon-owner: {}
            f:tenon-revision: {}
            f:version: {}
        f:type: {}
      manager: pulumi-kubernetes
      operation: Update
      time: "2026-12-27T09:44:43Z"
    name: sh.helm.release.v1.app.v1
    namespace: first-release
    resourceVersion: "837"
    uid: 7f560b06-bfa6-48f3-a274-13d4c77f0769
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzZSVVhXL2lPQlQ5SzVibllWOEM0d1Fva0xjSlUwTDZRVVdoNUdOWmpVeGlIQmQvUkxGRG0xYjg5MVdDU3J1akhZMnFrU3lCNzdXUHo3MDU5N3hDaVFXQkxzUkZBUzNJNUU1Qjl4WHVXS25OajR3VVhOVWtneTUwa0hQUnNaMk9NMXloc2R2dnUzMjcyK3M3QTN2UUc5b0p0Q0RIdjd2Z2RPM0JjR3lQK25aN0lTTTZMVmxobUpMUWhROEZMWEZHUUtwRXdZa2gwSUxhWUZOcDZNSXo2dEdDYVk1TDB6QVV4T0FNRzl6OC8wOEpCMUxxRTZiZFJWMEVMWWdMdGo0SEQwNER3MVc2aDY2c09MZWdJYUxnMkJBTjNiL1BXT2ZnVjdWOUpLblIzUm9MM3RCdTM0UkI3VDFnLzRFbWd2ZXoyYnBPb2x1Sy9iRk9KaDdDUG44Si9MbUtveXQwMWJ1bHNaUHoyREV2V1loME1Kc2ZBbjlhQmY1Nmo2TUZ4ZjY2VHBhZVNjSnBsZFplbllUelF5cnVpNjFJYWVibmZMdjA4c1NaRmx2V3Y0NGpyMWlMZFowNi9MQjlWRFI3dkx6R0RxK1M3NG91bkhHVkNDNVg0ZlJwSW15ZStkTjlITjNuZDh3YmJzWFVKQ3RGNDhoNzJpMktVNXdxR3ZoWm5ZUnJoTU9CYk02UitsdTFGbE9kaGV1WEcvR2VDMmIyZU1LK1VkTFRKdkM1Q0NhRE1BNmY3U1M2clpJb1I2bTRwTHNJWFFjVGo1UFpmUjJ2RkEwazUya2ROTEVocVJGTndzSCtoSVBNemFMSVU1K0hTWFQxZ3NOeGRjYzg1M1pSbERnYzdPK1l0MHJDZVoxRWkrdHR1RVp4ZUo5bi91VkZNRE5WSE5yOGpubDVPdlBHRXpsSHFlQlZnczc1cHppYXYyVE91Rzc2UVhxYTN2QWszODdXUEswSDc3bUpOd3BtVTN2YnUrY05uOTJpYVBuaE1QNTQvbFRIMGh2dkZzcmNMTkVmOS83VXArbDRJczN3WnVueHJWaTBQWU1XRkNvenJCWGRUelBqdUFPN2k1eWhZNDlHZzFFQ2ovOVk4SUI1MVNqMUZaSm5VMkxvbXJJaUZxUWxJWVpKQ2wyWUU4NVZvM0dkNWtUZ041V2ZkdTl2SVlUc1RydFdDTG50YXFaeXgzZ0RmN3J6VzJab2ZESHFEWk4yTUpYY01kb1ErOGlGUVFzV1dPc25WVGFtME5wSzV4dzRXbEJneVhaRUcrakNUcWV6a1YvQVVsVmxTbHlBaStMci8wL2hScjVQdEFzTzlrYnVtY3hjc0NScFNjeEd2bG1EQzE2YmFXNmhqaHVwVGNray9YNUt2SEZ3d2VZblZodDQzTWlOL0FTYkwyQ1ZFN0JqejZZcWlRYTU0aGt3T2RPZ05hdS9tbCtTN25VbExLQVZ3QktRakJtUWs1SUFRYkRVb0NTcEtqTW1LVEE1RVFCVHpHVDNWMVZPMmtiZjR1S1hoYmFoalFUZzdVdTRJR2ZOdnBWTVUzRk45QVorc3NyUHMybWZhNXY1MFpZZHEvVllYZUNVbkNWUkVrNndKcTFaRjd6K0lZakpWYU9ZVkdONC9EY0FBUC8vTFVEc09xVUdBQUE9
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T09:44:42Z"
    labels:
      modifiedAt: "1798364681"
      name: app
      owner: helm
      status: deployed
      tenon-owner: 1e1f297190f0e5e0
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
            f:tenon-owner: {}
            f:tenon-revision: {}
            f:version: {}
        f:type: {}
      manager: pulumi-kubernetes
      operation: Update
      time: "2026-12-27T09:44:43Z"
    name: sh.helm.release.v1.app.v2
    namespace: first-release
    resourceVersion: "838"
    uid: 4af7d519-54ba-40af-a061-5bfbc417ffc3
  type: helm.sh/release.v1
provider:
  namespace: first-release
resources:
- id: first-release/app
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
    namespace: first-release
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
        namespace: first-release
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
      firstDeployed: 1798364681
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
    namespace: first-release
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
      namespace: first-release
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
  urn: urn:pulumi:first-release::test::kubernetes:helm.sh/v3:Release::subject
