# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    greeting: hello
  kind: ConfigMap
  metadata:
    annotations:
      tenon/journal-9b1f32e6: '{"manager":"pulumi-kubernetes-537b078c","by":"bb07926cff638574","created":1798892637346,"at":1798892637346,"new":true}'
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:greeting: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-9b1f32e6: {}
      manager: pulumi-kubernetes-537b078c
      operation: Apply
      time: "2027-01-02T12:23:57Z"
    name: app
    namespace: released-chart-without-settings
    resourceVersion: "272"
    uid: 6b74b0fa-ef60-41fd-a6be-e51ce07cb739
- apiVersion: v1
  kind: ConfigMap
  metadata:
    annotations:
      checksum: 2e8f69206b5742195bd7d505c2537ce366d26d6d83bdb8d5e7de30b3c7d815d5
      tenon/journal-82cc8731: '{"manager":"pulumi-kubernetes-5390ca38","by":"fd63a22b480da604","created":1798892637349,"at":1798892637349,"new":true}'
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:checksum: {}
            f:tenon/journal-82cc8731: {}
      manager: pulumi-kubernetes-5390ca38
      operation: Apply
      time: "2027-01-02T12:23:57Z"
    name: user
    namespace: released-chart-without-settings
    resourceVersion: "275"
    uid: 52c902e6-1d7e-46b3-9651-3e2fd2bcfb19
- apiVersion: v1
  data:
    password: YTlON2xKSTZGU0o3N1pweUVvUFE=
  kind: Secret
  metadata:
    annotations:
      tenon/journal-58f76b9f: '{"manager":"pulumi-kubernetes-53a7641c","by":"9b5e2bdb8da2daa2","created":1798892637350,"at":1798892637350,"new":true}'
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:password: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-58f76b9f: {}
      manager: pulumi-kubernetes-53a7641c
      operation: Apply
      time: "2027-01-02T12:23:57Z"
    name: login
    namespace: released-chart-without-settings
    resourceVersion: "274"
    uid: fb530b1c-30dc-4716-b381-fed55c068730
  type: Opaque
- apiVersion: v1
  data:
    cert: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURCekNDQWUrZ0F3SUJBZ0lRZVVMUWFrUzlCclZOWUdHQlVNdXdmVEFOQmdrcWhraUc5dzBCQVFzRkFEQU4KTVFzd0NRWURWUVFERXdKallUQWdGdzB5TnpBeE1ESXhNakl6TlRkYUdBOHlNVEkyTVRJd09URXlNak0xTjFvdwpEVEVMTUFrR0ExVUVBeE1DWTJFd2dnRWlNQTBHQ1NxR1NJYjNEUUVCQVFVQUE0SUJEd0F3Z2dFS0FvSUJBUUMvCk5LNGxjc2VsSytCUFc3VEc4aENqRTlqcFM0SnZBUW9Gd0o4Tk9DQ21tTXBtT3dzb1IxZ0JPbGZrV2ZvYUlKZU8KQUIwcEpNcTh0Um01R1F4OVk1ZGU4cW1zaE9DWmdVVXIwSzdwb3hDakdqcGU2TXpCbTBnUWZDNDU2bmZlQTkwQwpQdkdTNEkvUUJYL0xpelQ1TnhlcjhQYkhVN0FrVWtpWVMzT0NNLzBBaGxZVnpWTkpPYXdkOHQrTnVmWnF5ODdpClJrbFZLNlpPbFptQmMxMm1BRzd1RXRMVVgxeEF0RGFvZXBXZVpoaXM2N1VYT2ttd052c0VaaUlydHZEU1ZzODYKUDN0L1BMK1ZBN2FGOTJnRml5c3h2S1FQdVFMNC9vbU1SYnA5cWhLY1JNOXprT0ZQMCt0RkNaL005bW5oVVgyOApmWlNGdlFJOE15dlZrLzRvN0lPSEFnTUJBQUdqWVRCZk1BNEdBMVVkRHdFQi93UUVBd0lDcERBZEJnTlZIU1VFCkZqQVVCZ2dyQmdFRkJRY0RBUVlJS3dZQkJRVUhBd0l3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFkQmdOVkhRNEUKRmdRVVFDcDErUjlvQzhoeVBGeDZhaVlOWXNNL0lQd3dEUVlKS29aSWh2Y05BUUVMQlFBRGdnRUJBQlRyQ1BNNwpjalIxQUgvQlhmSERvMnpmclFpQVB4R3ZhajhsNTBIeDEweUVUQUhlNGZmSWYwYW9BS2tINXg3T3dEM0liQmpqCkpsN1N2bXIyUUVFQ3FUVVFoeThIMW5uNUpoNXorNEFFa3NpTlcwWkQ0S2pYMzhONXNpVk9tSlA1U3l2SzJTTzIKWnQxMkhsbTFSNDM4QW5Fc3gxamttZnBWV1lqMjZ6QURsc2JxM1B2QnowMUJKRnptTTlGM1U5Zk9kWWdWRXk2MgpkUmhVSzJYMDJCekI4K0dWT1A0MDdxT1VsRFFzVkFka1BmdnV1R2hDaGJhRzFJei9EbWVxd2Z5S2JUb0x4Kzc0Ck1HNW00RTg4a1lLNmVYNnduVGhqR09weVVoZHlVZUlubGtTVEx5cDlGbSs5M1ZGTkx6ZFJoLy9KRlppM3FqVTkKWVV1UGRWY2J0UWduREt3PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  kind: Secret
  metadata:
    annotations:
      tenon/journal-32c70807: '{"manager":"pulumi-kubernetes-5387f6a4","by":"26a058d6ea8ca879","created":1798892637348,"at":1798892637348,"new":true}'
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:cert: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-32c70807: {}
      manager: pulumi-kubernetes-5387f6a4
      operation: Apply
      time: "2027-01-02T12:23:57Z"
    name: tls
    namespace: released-chart-without-settings
    resourceVersion: "273"
    uid: c65540c1-f864-4cef-87f0-fbdd827106b6
  type: Opaque
resources:
- created: "2027-01-02T12:23:56.80611346Z"
  custom: false
  modified: "2027-01-02T12:23:56.80611346Z"
  type: pulumi:pulumi:Stack
  urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::pulumi:pulumi:Stack::released-chart-without-settings-released-chart-without-settings
- created: "2027-01-02T12:23:57.254063632Z"
  custom: true
  id: 14518cf9-8330-4675-8326-757990089520
  modified: "2027-01-02T12:23:57.254063632Z"
  type: pulumi:providers:kubernetes
  urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::pulumi:providers:kubernetes::default
- created: "2027-01-02T12:23:57.259247093Z"
  custom: false
  modified: "2027-01-02T12:23:57.259247093Z"
  outputs:
    resources:
    - 4dabf18193072939515e22adb298388d: 5cf8f73096256a8f31e491e813e4eb8e
      id: released-chart-without-settings/app
      packageVersion: ""
      urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-without-settings/app
    - 4dabf18193072939515e22adb298388d: 5cf8f73096256a8f31e491e813e4eb8e
      id: released-chart-without-settings/user
      packageVersion: ""
      urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-without-settings/user
    - 4dabf18193072939515e22adb298388d: 5cf8f73096256a8f31e491e813e4eb8e
      id: released-chart-without-settings/login
      packageVersion: ""
      urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-without-settings/login
    - 4dabf18193072939515e22adb298388d: 5cf8f73096256a8f31e491e813e4eb8e
      id: released-chart-without-settings/tls
      packageVersion: ""
      urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-without-settings/tls
  parent: urn:pulumi:released-chart-without-settings::released-chart-without-settings::pulumi:pulumi:Stack::released-chart-without-settings-released-chart-without-settings
  type: kubernetes:helm.sh/v4:Chart
  urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart::app
- created: "2027-01-02T12:23:57.362004335Z"
  custom: true
  id: released-chart-without-settings/user
  inputs:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      annotations:
        checksum: 2e8f69206b5742195bd7d505c2537ce366d26d6d83bdb8d5e7de30b3c7d815d5
      name: user
      namespace: released-chart-without-settings
  modified: "2027-01-02T12:23:57.362004335Z"
  outputs:
    __fieldManager: pulumi-kubernetes-5390ca38
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        annotations:
          checksum: 2e8f69206b5742195bd7d505c2537ce366d26d6d83bdb8d5e7de30b3c7d815d5
        name: user
        namespace: released-chart-without-settings
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 50bdd97bf0a78db1
      journal:
      - 1798892637349
      - 1798892637349
    apiVersion: v1
    kind: ConfigMap
    metadata:
      annotations:
        checksum: 2e8f69206b5742195bd7d505c2537ce366d26d6d83bdb8d5e7de30b3c7d815d5
      creationTimestamp: "2027-01-02T12:23:57Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:checksum: {}
              f:tenon/journal-82cc8731: {}
        manager: pulumi-kubernetes-5390ca38
        operation: Apply
        time: "2027-01-02T12:23:57Z"
      name: user
      namespace: released-chart-without-settings
      resourceVersion: "275"
      uid: 52c902e6-1d7e-46b3-9651-3e2fd2bcfb19
  parent: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    kind: []
    metadata: []
  provider: urn:pulumi:released-chart-without-settings::released-chart-without-settings::pulumi:providers:kubernetes::default::14518cf9-8330-4675-8326-757990089520
  type: kubernetes:core/v1:ConfigMap
  urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-without-settings/user
- created: "2027-01-02T12:23:57.362672431Z"
  custom: true
  id: released-chart-without-settings/login
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '{"password":"YTlON2xKSTZGU0o3N1pweUVvUFE="}'
    kind: Secret
    metadata:
      name: login
      namespace: released-chart-without-settings
  modified: "2027-01-02T12:23:57.362672431Z"
  outputs:
    __fieldManager: pulumi-kubernetes-53a7641c
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        plaintext: '{"password":"YTlON2xKSTZGU0o3N1pweUVvUFE="}'
      kind: Secret
      metadata:
        name: login
        namespace: released-chart-without-settings
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 1fe6042fd259db15
      journal:
      - 1798892637350
      - 1798892637350
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '{"password":"YTlON2xKSTZGU0o3N1pweUVvUFE="}'
    kind: Secret
    metadata:
      creationTimestamp: "2027-01-02T12:23:57Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:password: {}
          f:metadata:
            f:annotations:
              f:tenon/journal-58f76b9f: {}
        manager: pulumi-kubernetes-53a7641c
        operation: Apply
        time: "2027-01-02T12:23:57Z"
      name: login
      namespace: released-chart-without-settings
      resourceVersion: "274"
      uid: fb530b1c-30dc-4716-b381-fed55c068730
    type: Opaque
  parent: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    kind: []
    metadata: []
    stringData: []
  provider: urn:pulumi:released-chart-without-settings::released-chart-without-settings::pulumi:providers:kubernetes::default::14518cf9-8330-4675-8326-757990089520
  type: kubernetes:core/v1:Secret
  urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-without-settings/login
- created: "2027-01-02T12:23:57.362036162Z"
  custom: true
  id: released-chart-without-settings/app
  inputs:
    apiVersion: v1
    data:
      greeting: hello
    kind: ConfigMap
    metadata:
      name: app
      namespace: released-chart-without-settings
  modified: "2027-01-02T12:23:57.362036162Z"
  outputs:
    __fieldManager: pulumi-kubernetes-537b078c
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        greeting: hello
      kind: ConfigMap
      metadata:
        name: app
        namespace: released-chart-without-settings
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 71b0dd7cfbc6d820
      journal:
      - 1798892637346
      - 1798892637346
    apiVersion: v1
    data:
      greeting: hello
    kind: ConfigMap
    metadata:
      creationTimestamp: "2027-01-02T12:23:57Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:greeting: {}
          f:metadata:
            f:annotations:
              f:tenon/journal-9b1f32e6: {}
        manager: pulumi-kubernetes-537b078c
        operation: Apply
        time: "2027-01-02T12:23:57Z"
      name: app
      namespace: released-chart-without-settings
      resourceVersion: "272"
      uid: 6b74b0fa-ef60-41fd-a6be-e51ce07cb739
  parent: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    data: []
    kind: []
    metadata: []
  provider: urn:pulumi:released-chart-without-settings::released-chart-without-settings::pulumi:providers:kubernetes::default::14518cf9-8330-4675-8326-757990089520
  type: kubernetes:core/v1:ConfigMap
  urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-without-settings/app
- created: "2027-01-02T12:23:57.362489178Z"
  custom: true
  id: released-chart-without-settings/tls
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '{"cert":"LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURCekNDQWUrZ0F3SUJBZ0lRZVVMUWFrUzlCclZOWUdHQlVNdXdmVEFOQmdrcWhraUc5dzBCQVFzRkFEQU4KTVFzd0NRWURWUVFERXdKallUQWdGdzB5TnpBeE1ESXhNakl6TlRkYUdBOHlNVEkyTVRJd09URXlNak0xTjFvdwpEVEVMTUFrR0ExVUVBeE1DWTJFd2dnRWlNQTBHQ1NxR1NJYjNEUUVCQVFVQUE0SUJEd0F3Z2dFS0FvSUJBUUMvCk5LNGxjc2VsSytCUFc3VEc4aENqRTlqcFM0SnZBUW9Gd0o4Tk9DQ21tTXBtT3dzb1IxZ0JPbGZrV2ZvYUlKZU8KQUIwcEpNcTh0Um01R1F4OVk1ZGU4cW1zaE9DWmdVVXIwSzdwb3hDakdqcGU2TXpCbTBnUWZDNDU2bmZlQTkwQwpQdkdTNEkvUUJYL0xpelQ1TnhlcjhQYkhVN0FrVWtpWVMzT0NNLzBBaGxZVnpWTkpPYXdkOHQrTnVmWnF5ODdpClJrbFZLNlpPbFptQmMxMm1BRzd1RXRMVVgxeEF0RGFvZXBXZVpoaXM2N1VYT2ttd052c0VaaUlydHZEU1ZzODYKUDN0L1BMK1ZBN2FGOTJnRml5c3h2S1FQdVFMNC9vbU1SYnA5cWhLY1JNOXprT0ZQMCt0RkNaL005bW5oVVgyOApmWlNGdlFJOE15dlZrLzRvN0lPSEFnTUJBQUdqWVRCZk1BNEdBMVVkRHdFQi93UUVBd0lDcERBZEJnTlZIU1VFCkZqQVVCZ2dyQmdFRkJRY0RBUVlJS3dZQkJRVUhBd0l3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFkQmdOVkhRNEUKRmdRVVFDcDErUjlvQzhoeVBGeDZhaVlOWXNNL0lQd3dEUVlKS29aSWh2Y05BUUVMQlFBRGdnRUJBQlRyQ1BNNwpjalIxQUgvQlhmSERvMnpmclFpQVB4R3ZhajhsNTBIeDEweUVUQUhlNGZmSWYwYW9BS2tINXg3T3dEM0liQmpqCkpsN1N2bXIyUUVFQ3FUVVFoeThIMW5uNUpoNXorNEFFa3NpTlcwWkQ0S2pYMzhONXNpVk9tSlA1U3l2SzJTTzIKWnQxMkhsbTFSNDM4QW5Fc3gxamttZnBWV1lqMjZ6QURsc2JxM1B2QnowMUJKRnptTTlGM1U5Zk9kWWdWRXk2MgpkUmhVSzJYMDJCekI4K0dWT1A0MDdxT1VsRFFzVkFka1BmdnV1R2hDaGJhRzFJei9EbWVxd2Z5S2JUb0x4Kzc0Ck1HNW00RTg4a1lLNmVYNnduVGhqR09weVVoZHlVZUlubGtTVEx5cDlGbSs5M1ZGTkx6ZFJoLy9KRlppM3FqVTkKWVV1UGRWY2J0UWduREt3PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg=="}'
    kind: Secret
    metadata:
      name: tls
      namespace: released-chart-without-settings
  modified: "2027-01-02T12:23:57.362489178Z"
  outputs:
    __fieldManager: pulumi-kubernetes-5387f6a4
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        plaintext: '{"cert":"LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURCekNDQWUrZ0F3SUJBZ0lRZVVMUWFrUzlCclZOWUdHQlVNdXdmVEFOQmdrcWhraUc5dzBCQVFzRkFEQU4KTVFzd0NRWURWUVFERXdKallUQWdGdzB5TnpBeE1ESXhNakl6TlRkYUdBOHlNVEkyTVRJd09URXlNak0xTjFvdwpEVEVMTUFrR0ExVUVBeE1DWTJFd2dnRWlNQTBHQ1NxR1NJYjNEUUVCQVFVQUE0SUJEd0F3Z2dFS0FvSUJBUUMvCk5LNGxjc2VsSytCUFc3VEc4aENqRTlqcFM0SnZBUW9Gd0o4Tk9DQ21tTXBtT3dzb1IxZ0JPbGZrV2ZvYUlKZU8KQUIwcEpNcTh0Um01R1F4OVk1ZGU4cW1zaE9DWmdVVXIwSzdwb3hDakdqcGU2TXpCbTBnUWZDNDU2bmZlQTkwQwpQdkdTNEkvUUJYL0xpelQ1TnhlcjhQYkhVN0FrVWtpWVMzT0NNLzBBaGxZVnpWTkpPYXdkOHQrTnVmWnF5ODdpClJrbFZLNlpPbFptQmMxMm1BRzd1RXRMVVgxeEF0RGFvZXBXZVpoaXM2N1VYT2ttd052c0VaaUlydHZEU1ZzODYKUDN0L1BMK1ZBN2FGOTJnRml5c3h2S1FQdVFMNC9vbU1SYnA5cWhLY1JNOXprT0ZQMCt0RkNaL005bW5oVVgyOApmWlNGdlFJOE15dlZrLzRvN0lPSEFnTUJBQUdqWVRCZk1BNEdBMVVkRHdFQi93UUVBd0lDcERBZEJnTlZIU1VFCkZqQVVCZ2dyQmdFRkJRY0RBUVlJS3dZQkJRVUhBd0l3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFkQmdOVkhRNEUKRmdRVVFDcDErUjlvQzhoeVBGeDZhaVlOWXNNL0lQd3dEUVlKS29aSWh2Y05BUUVMQlFBRGdnRUJBQlRyQ1BNNwpjalIxQUgvQlhmSERvMnpmclFpQVB4R3ZhajhsNTBIeDEweUVUQUhlNGZmSWYwYW9BS2tINXg3T3dEM0liQmpqCkpsN1N2bXIyUUVFQ3FUVVFoeThIMW5uNUpoNXorNEFFa3NpTlcwWkQ0S2pYMzhONXNpVk9tSlA1U3l2SzJTTzIKWnQxMkhsbTFSNDM4QW5Fc3gxamttZnBWV1lqMjZ6QURsc2JxM1B2QnowMUJKRnptTTlGM1U5Zk9kWWdWRXk2MgpkUmhVSzJYMDJCekI4K0dWT1A0MDdxT1VsRFFzVkFka1BmdnV1R2hDaGJhRzFJei9EbWVxd2Z5S2JUb0x4Kzc0Ck1HNW00RTg4a1lLNmVYNnduVGhqR09weVVoZHlVZUlubGtTVEx5cDlGbSs5M1ZGTkx6ZFJoLy9KRlppM3FqVTkKWVV1UGRWY2J0UWduREt3PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg=="}'
      kind: Secret
      metadata:
        name: tls
        namespace: released-chart-without-settings
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 8c263cff435b038c
      journal:
      - 1798892637348
      - 1798892637348
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '{"cert":"LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURCekNDQWUrZ0F3SUJBZ0lRZVVMUWFrUzlCclZOWUdHQlVNdXdmVEFOQmdrcWhraUc5dzBCQVFzRkFEQU4KTVFzd0NRWURWUVFERXdKallUQWdGdzB5TnpBeE1ESXhNakl6TlRkYUdBOHlNVEkyTVRJd09URXlNak0xTjFvdwpEVEVMTUFrR0ExVUVBeE1DWTJFd2dnRWlNQTBHQ1NxR1NJYjNEUUVCQVFVQUE0SUJEd0F3Z2dFS0FvSUJBUUMvCk5LNGxjc2VsSytCUFc3VEc4aENqRTlqcFM0SnZBUW9Gd0o4Tk9DQ21tTXBtT3dzb1IxZ0JPbGZrV2ZvYUlKZU8KQUIwcEpNcTh0Um01R1F4OVk1ZGU4cW1zaE9DWmdVVXIwSzdwb3hDakdqcGU2TXpCbTBnUWZDNDU2bmZlQTkwQwpQdkdTNEkvUUJYL0xpelQ1TnhlcjhQYkhVN0FrVWtpWVMzT0NNLzBBaGxZVnpWTkpPYXdkOHQrTnVmWnF5ODdpClJrbFZLNlpPbFptQmMxMm1BRzd1RXRMVVgxeEF0RGFvZXBXZVpoaXM2N1VYT2ttd052c0VaaUlydHZEU1ZzODYKUDN0L1BMK1ZBN2FGOTJnRml5c3h2S1FQdVFMNC9vbU1SYnA5cWhLY1JNOXprT0ZQMCt0RkNaL005bW5oVVgyOApmWlNGdlFJOE15dlZrLzRvN0lPSEFnTUJBQUdqWVRCZk1BNEdBMVVkRHdFQi93UUVBd0lDcERBZEJnTlZIU1VFCkZqQVVCZ2dyQmdFRkJRY0RBUVlJS3dZQkJRVUhBd0l3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFkQmdOVkhRNEUKRmdRVVFDcDErUjlvQzhoeVBGeDZhaVlOWXNNL0lQd3dEUVlKS29aSWh2Y05BUUVMQlFBRGdnRUJBQlRyQ1BNNwpjalIxQUgvQlhmSERvMnpmclFpQVB4R3ZhajhsNTBIeDEweUVUQUhlNGZmSWYwYW9BS2tINXg3T3dEM0liQmpqCkpsN1N2bXIyUUVFQ3FUVVFoeThIMW5uNUpoNXorNEFFa3NpTlcwWkQ0S2pYMzhONXNpVk9tSlA1U3l2SzJTTzIKWnQxMkhsbTFSNDM4QW5Fc3gxamttZnBWV1lqMjZ6QURsc2JxM1B2QnowMUJKRnptTTlGM1U5Zk9kWWdWRXk2MgpkUmhVSzJYMDJCekI4K0dWT1A0MDdxT1VsRFFzVkFka1BmdnV1R2hDaGJhRzFJei9EbWVxd2Z5S2JUb0x4Kzc0Ck1HNW00RTg4a1lLNmVYNnduVGhqR09weVVoZHlVZUlubGtTVEx5cDlGbSs5M1ZGTkx6ZFJoLy9KRlppM3FqVTkKWVV1UGRWY2J0UWduREt3PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg=="}'
    kind: Secret
    metadata:
      creationTimestamp: "2027-01-02T12:23:57Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:cert: {}
          f:metadata:
            f:annotations:
              f:tenon/journal-32c70807: {}
        manager: pulumi-kubernetes-5387f6a4
        operation: Apply
        time: "2027-01-02T12:23:57Z"
      name: tls
      namespace: released-chart-without-settings
      resourceVersion: "273"
      uid: c65540c1-f864-4cef-87f0-fbdd827106b6
    type: Opaque
  parent: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    data: []
    kind: []
    metadata: []
  provider: urn:pulumi:released-chart-without-settings::released-chart-without-settings::pulumi:providers:kubernetes::default::14518cf9-8330-4675-8326-757990089520
  type: kubernetes:core/v1:Secret
  urn: urn:pulumi:released-chart-without-settings::released-chart-without-settings::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-without-settings/tls
