# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: v1
  data:
    greeting: hello
  kind: ConfigMap
  metadata:
    annotations:
      tenon/journal-b9342fb7: '{"manager":"pulumi-kubernetes-37f00408","by":"023ceed0b80ab439","created":1798892637512,"at":1798892637512,"new":true}'
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:greeting: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-b9342fb7: {}
      manager: pulumi-kubernetes-37f00408
      operation: Apply
      time: "2027-01-02T12:23:57Z"
    name: app
    namespace: released-chart-with-hooks
    resourceVersion: "280"
    uid: 4243c610-466e-47ab-a4d4-ae2424115eb2
- apiVersion: v1
  data:
    upgrade: "false"
  kind: ConfigMap
  metadata:
    annotations:
      helm.sh/hook: post-install
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:upgrade: {}
        f:metadata:
          f:annotations:
            .: {}
            f:helm.sh/hook: {}
      manager: tenon-hooks
      operation: Update
      time: "2027-01-02T12:23:57Z"
    name: post-install-fnpjmcwc
    namespace: released-chart-with-hooks
    resourceVersion: "281"
    uid: ec984f87-04c8-4119-95eb-f54f49d60706
- apiVersion: v1
  data:
    upgrade: "false"
  kind: ConfigMap
  metadata:
    annotations:
      helm.sh/hook: pre-install
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:upgrade: {}
        f:metadata:
          f:annotations:
            .: {}
            f:helm.sh/hook: {}
      manager: tenon-hooks
      operation: Update
      time: "2027-01-02T12:23:57Z"
    name: pre-install-pgkawohx
    namespace: released-chart-with-hooks
    resourceVersion: "276"
    uid: e27ce4af-4793-482f-8388-8a9986a22bc2
- apiVersion: v1
  kind: ConfigMap
  metadata:
    annotations:
      checksum: c8063edf92d4af699886a4f5338e5464d7e435a56971058df181214d01b96b74
      tenon/journal-86d9d419: '{"manager":"pulumi-kubernetes-37e9f999","by":"528247eaf9c9985d","created":1798892637506,"at":1798892637506,"new":true,"secrets":[["metadata","annotations","checksum"]]}'
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:checksum: {}
            f:tenon/journal-86d9d419: {}
      manager: pulumi-kubernetes-37e9f999
      operation: Apply
      time: "2027-01-02T12:23:57Z"
    name: user
    namespace: released-chart-with-hooks
    resourceVersion: "279"
    uid: b39de82d-1e3c-4fd7-8151-9a41fc7d9fb8
- apiVersion: v1
  data:
    password: UG52VWJBbUxXbzk5MXJmb09KY1o=
  kind: Secret
  metadata:
    annotations:
      tenon/journal-5c1bb866: '{"manager":"pulumi-kubernetes-37d48213","by":"60976f061f0d0af6","created":1798892637502,"at":1798892637502,"new":true}'
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:password: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-5c1bb866: {}
      manager: pulumi-kubernetes-37d48213
      operation: Apply
      time: "2027-01-02T12:23:57Z"
    name: login
    namespace: released-chart-with-hooks
    resourceVersion: "278"
    uid: d59d270d-03c9-45db-bdea-9fec16bc92b2
  type: Opaque
- apiVersion: v1
  data:
    cert: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURCekNDQWUrZ0F3SUJBZ0lRSDlXRVlDQXhwdkVhWWF4OHdhMzVoakFOQmdrcWhraUc5dzBCQVFzRkFEQU4KTVFzd0NRWURWUVFERXdKallUQWdGdzB5TnpBeE1ESXhNakl6TlRkYUdBOHlNVEkyTVRJd09URXlNak0xTjFvdwpEVEVMTUFrR0ExVUVBeE1DWTJFd2dnRWlNQTBHQ1NxR1NJYjNEUUVCQVFVQUE0SUJEd0F3Z2dFS0FvSUJBUURoCis4QnBSTytxSFduVVlkMlZkeWcxMkhVRm5uMHVXemZHSjB4aVdvN0s4QkpJNGEyZUgxT3VRcmJDOWpoRGhUUjMKcnBWUlNwaXNwTFBQU21tYTBvMWlNOG8yb3JVNXJrZU9yblMwUmJEUFQ0VHlBL0t2QzgrS01IRUV4NmpnQ1B1YwpxQlJNemI0NmtBenlodDFyUDc0SXlFVDUxL25UVU9MZEFTTXNQaTFMRU1wMmNOKzdSVFU4TVVIc2IvNXZkTGtECnYrZFk3Wk8rekNNUTVwdTY5dzdoUXc3TDRENHdOSG1tTjRjQm96eklCZ0dsTURUWGp3UTNCREZxUjJhcjhDZk4Kdmx1bUc0VGVjWEEySUp1eURxM2ZXbU1zL3BCY0tJM3FzdGJ4SEkzUGpoVVA1R3BTNmtLdVVUVTVINUpLbHRlZQowb2Ria2tqVjNzR3dteEM5alRiTkFnTUJBQUdqWVRCZk1BNEdBMVVkRHdFQi93UUVBd0lDcERBZEJnTlZIU1VFCkZqQVVCZ2dyQmdFRkJRY0RBUVlJS3dZQkJRVUhBd0l3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFkQmdOVkhRNEUKRmdRVXg4S2l5eGFsWGtzaHhHbUhPV1dXL3daWXpFQXdEUVlKS29aSWh2Y05BUUVMQlFBRGdnRUJBSUJ1ZlN5UApQeEp5b1RYZzRtVXJaM2FIaUNnQ2c3UlZieEpwTTh6VHM1YW1weWNTcUxLMEdZS1lZa202VlY5dlk4RG1tLzZsCjZOZXNoWUc5ZVV4VEs5MUhGcEhxaTRCc1p5Sk1nek1qdXdHU0l1enhvRUZUMytwQjY5eFhrZ1M5ODBqQmlpUlQKbjE4T3c5M2g0RnNIQVd1SUJGQ2M5MUd2WjYxcU13Q0pQejVWRTVEWGpDTEVqTWsxUjg3MklvMjZPeFB3b2pDegplL3BEbzdVbFdZbnlGNm5aODJNalVzRVRXSDZtblg5MWtDY3k3SjJkTmVzV2RMRXM3MjRvQkEvMEZGZ0RLSFNOClo1eGZGakJKMUw4UmJxK041a1NzSDZtTUN0dSthTkR2SDNRSWNEdU5nREtZektreVovQzVJbnp5Qk83Y0xoeXUKY0FUQUk4a1A0T3NxMXU0PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  kind: Secret
  metadata:
    annotations:
      tenon/journal-6b86ffde: '{"manager":"pulumi-kubernetes-37cdcbe1","by":"5f9d4ea8a295162a","created":1798892637496,"at":1798892637496,"new":true}'
    creationTimestamp: "2027-01-02T12:23:57Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:cert: {}
        f:metadata:
          f:annotations:
            f:tenon/journal-6b86ffde: {}
      manager: pulumi-kubernetes-37cdcbe1
      operation: Apply
      time: "2027-01-02T12:23:57Z"
    name: tls
    namespace: released-chart-with-hooks
    resourceVersion: "277"
    uid: 1a8d0e04-5c36-4bf9-aef9-f7669af88afe
  type: Opaque
resources:
- created: "2027-01-02T12:23:56.822062057Z"
  custom: false
  modified: "2027-01-02T12:23:56.822062057Z"
  type: pulumi:pulumi:Stack
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:pulumi:Stack::released-chart-with-hooks-released-chart-with-hooks
- created: "2027-01-02T12:23:57.264418026Z"
  custom: true
  id: f58c1d2e-4edd-4123-8168-850e0669ec64
  inputs:
    helmHooks: "true"
    helmKeepGenerated: "true"
  modified: "2027-01-02T12:23:57.264418026Z"
  outputs:
    helmHooks: "true"
    helmKeepGenerated: "true"
  type: pulumi:providers:kubernetes
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default
- created: "2027-01-02T12:23:57.269498894Z"
  custom: false
  modified: "2027-01-02T12:23:57.269498894Z"
  outputs:
    resources:
    - 4dabf18193072939515e22adb298388d: 5cf8f73096256a8f31e491e813e4eb8e
      id: released-chart-with-hooks/app
      packageVersion: ""
      urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-with-hooks/app
    - 4dabf18193072939515e22adb298388d: 5cf8f73096256a8f31e491e813e4eb8e
      id: released-chart-with-hooks/user
      packageVersion: ""
      urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-with-hooks/user
    - 4dabf18193072939515e22adb298388d: 5cf8f73096256a8f31e491e813e4eb8e
      id: released-chart-with-hooks/login
      packageVersion: ""
      urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-with-hooks/login
    - 4dabf18193072939515e22adb298388d: 5cf8f73096256a8f31e491e813e4eb8e
      id: released-chart-with-hooks/tls
      packageVersion: ""
      urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-with-hooks/tls
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:pulumi:Stack::released-chart-with-hooks-released-chart-with-hooks
  type: kubernetes:helm.sh/v4:Chart
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
- created: "2027-01-02T12:23:57.409693743Z"
  custom: true
  id: umzavcwz
  inputs:
    apiVersion: helm.sh/v4
    kind: GeneratedValues
    metadata:
      name: generatedvalues
    values:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '"H4sIAAAAAAAA/5zQTW7CMBCG4atUs04hICiJd6hSK1EK9E9IIBaDPQ4Jju3aBlIh7l7RDasikgvM8863PILMFQEDtLYdqLQKA/m2MlmuWz9YKohA7jQPudHAwKEWQ2U3ONmVEEGgKgCDmd5/rYfleG7StOOkmY74AiJAl3lgsE4GfUw6g24SYy+mBCKwCjl5YMsjmHVB/Hzkg7ijcPcnn9GclAAGAgO2LHp/ME7AaXWK/km2xod7QYoCXQu/VE+exsV8b/2lNBEx76aDNH6IpeynPbiO5doHVOo2TWo7euUH3ljb2cyhuPE32mfFdP4pG2mOau0oFm4r7dt3U6vWjLPnFzxMN1VTrNaK4/cKi231eA1b/QYAAP//OdAK5kMDAAA="'
  modified: "2027-01-02T12:23:57.409693743Z"
  outputs:
    __inputs:
      apiVersion: helm.sh/v4
      kind: GeneratedValues
      metadata:
        name: generatedvalues
    apiVersion: helm.sh/v4
    kind: GeneratedValues
    metadata:
      name: generatedvalues
    values:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '"H4sIAAAAAAAA/5zQTW7CMBCG4atUs04hICiJd6hSK1EK9E9IIBaDPQ4Jju3aBlIh7l7RDasikgvM8863PILMFQEDtLYdqLQKA/m2MlmuWz9YKohA7jQPudHAwKEWQ2U3ONmVEEGgKgCDmd5/rYfleG7StOOkmY74AiJAl3lgsE4GfUw6g24SYy+mBCKwCjl5YMsjmHVB/Hzkg7ijcPcnn9GclAAGAgO2LHp/ME7AaXWK/km2xod7QYoCXQu/VE+exsV8b/2lNBEx76aDNH6IpeynPbiO5doHVOo2TWo7euUH3ljb2cyhuPE32mfFdP4pG2mOau0oFm4r7dt3U6vWjLPnFzxMN1VTrNaK4/cKi231eA1b/QYAAP//OdAK5kMDAAA="'
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    kind: []
    metadata: []
  provider: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default::f58c1d2e-4edd-4123-8168-850e0669ec64
  type: kubernetes:helm.sh/v4:GeneratedValues
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:GeneratedValues::app:generated/values
- created: "2027-01-02T12:23:57.456063833Z"
  custom: true
  id: negzrear
  inputs:
    apiVersion: helm.sh/v4
    kind: GeneratedValues
    metadata:
      name: generatedvalues
    values:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '"H4sIAAAAAAAA/2yWye6rTJbEX+WTt9wuwAYMV+pFMmMGm9m4qAXznGBmKNW7t/5XLXWXVLnMlEKR50i/iL//85JXbXb5fYmGAZ2zbmijOZvQuZ3+dkRde/l1yReYzFUPL78vRQY5cPl1mbN9vvy+/NfPYQVJMf7iBMtRRIUDjvDnNoS6ovDsyXEgQwqwKSwoFFNmfCHgwD6sQhREO71FN7KsgcEWzbdsKonZMBaYkwh4YIRQN6eNMwPeM01e2B514IBC3LDDOMGu88qu18ppOGkkAfrQHeWqO8r2dIRDr3XcwPsthLwjaDpoJIC7Ath1LrgKW1EIlQ4wibO/kq3EN94UWGC6ABAKy2/g510FvcICky9DiNDsYD2Rr+xDN0ivXnoU+FV2RQixxT9z6YHtld/fVZp9KER0zWT8uZhjzDF1yZeOdQvhOHiWPVTToL1edtdFWI9XOt1f+9ElxyZ7jtDGrJh/OYRzAFRdORpRdVkQdqouuNeShPDLWvoZE1QDzqOc8fF1J5RDcEgchY771FJg69OrwjVBH66Jgdwtx6V1V55ilFxTreFDuCJpcP88kZPTTXJYKGa7l+Z21wie2Ay56wwiYfvzVNhCanXeedebeWN58Wtdo5HmciOEa7t0EuFkyRtclcdy8N9b7nf6hA5soiq37zTHu6zcXnXpvkhpsKlGXVzHJWXyobZzloUQ69O4aWrvNklbt3NM7cQGKHQWAKkOHDbXAfGzp5TfBBbdTAFsCjfwIGULw5NtVwihWAOXLYqRLQSRNRMemIGibgHLmq4MNmXjt4D3LMwBpoyywN3Aj9L5vwom8aNQmO5Oq9WxR+27mcpd6uSn7/vo9glOAWy8GTzU/qOUa2IAU9BYE/BFIbBAYZfcPl4hfO2Po3feBdG54+cWyRVXcMXd8uL9Mej06Uxk1A1HYn81FZMCNQiajvI8Zg1ovutQqg0hZWRTGUhM5u6OyuCyOMjfimCnz/HQi1Ovl02yleXce0F0bsjAUsz+bgqbobGarSrLCSHE6efG3EpCnGTgLworcgmDS+uHwr/6xj1eJ+kJJP+uOU2o9Qa36PtV6a/Uc39tfc2dIczQge/vbusH8BAp+KGveu1OguPLVAffDN5wyXF/XFMjm/xUE6b7lehZgGKiWPCqbBsh/JB7LtbsA9doK/4iBtnYk0x1OjcvSGTwq3wzlYRfjIJXg1Ntjg/KkQo8D/Z5T7TyWEKYAAcodPMintMXX4j/DuEfcAgG/x9gcvl1abLj35Fj2eCvl6V4wBH+UoXg/7Aj9D+4ASoHTAEQ+Qoi11m/JT7gkpy276Q30hJnPySjtdNtr1I9aL/PYwW2/ZTmEMKSccZGvW5rQJiEi6UU5bnuNxhV+zyxYehm1Qjql2p8VfwZkXL9JbFZ8LcTQwS6eB0hHLf1VdXszupZT4D6DtXCdfQr8hyATvdxGp0IwumlgKQ5ieF8dTOFWuOJ2d55NYV8HsIFc/EXL7J3CUXim02COwr959VZp60WnlG8rMmTcPXngQBE5y1yqDMZRDp9gIAdHICFECdowdjMPWrS7osCeMZkPJSLcIPiZlRcPBXUfMOHWntR5purDGrUfNo6jJMgPB6xviF0l4EbWwF/WohtD/Ebzqrskw8FT+/s9JjMNcCup6nwwATsH2CyLlSKKShwTu1dGIWwcKGCl4B4nvl572LhXurOFoHSWHxeFCZHNZ7Emr8Zl5pGLS9McIVcgamWcRuMGgpYCL0rw/IH2pWVGoj48vaOTxlZQb+ldnrvPBtt8sF7zJPToscXdjYfMdrWUpsQaAlWiGsIe1w4tQS8p1X4chrB5rRmPF7msdyv+fs01KBsyheilJYoNqy7M7aO2vOrHRXivSNGFIewtTfg9NsUH9VcKcWJ2V71nLb1XbppzunnQdM2EIS1xAdKFD5yYg23V5HHo9ZFlITlIYQFjbxX4mG77X5/feYsNkFdpMvQfPZANLYb5LI11coxwDhv4TKFVx134Mj0RpqCN9Y/v5DipRK4IhAA8xiXyZBz5u1Z1LTExFsZGxMGHc3LqH+iUb/cynv1AZokWnc2ezHfOISCXPGTRtfJbbe7Pf34I8uT7EdF3+8nowpCxNgb7xvPBH/b0UY/MhAN2Qqa90dANkM7QwjbvMPIXYSS7nbn1FImps4sGmjbwfrbzdNkZRqTXZECtH63mlFBJUNF7I/nu6IiIXwwH2xOJMlObKmPpGV8qWTbWs2zS1byut0DBZXMj6VJhGBkqoHq0jDrW1G2EIubDsND6Fx3onKvx9DEqFp47DWfAdbMTpvZBy920XfHeifytgKdn5whHrqV1VrA+uZnot75MoYQT5X8zBZHdwVORqnlE1gcQsbTzcuh+lF0un/WqPMzaVZ1PkHiS/ZJEs8ndtOO+YU+Q4icKp4HHw4LcJznzEJv6J6bHBzPO+3DVlnL4/pKGOw7oL5e2X7brVZqBXMkfwigzyMhTJQ2smgrQHWXq+TRue0K9q2CEq8F5prGqzPuY0/W+/pILUKUX2cwdLjl263z7oy1RULYLQDtsMe9926T6OjVeaBVYqpsYXJPv5tF4qiB4TZY701okmXyw2tjTrT5aLCETRuEEKa9CxkKxV0Ay8mIcwNDsj0qyq1A3I+mv76mOdIigYPp60cV0nU1vF/9GNLE+dKqzAyh8KXmPLCGmh0ZktYebRTFay9Mb6ZwZt97oDdsl+ts4qnR2I5EITGevUZZfG1GrlVXLoSe4FfKj2tWHUs2dYLSvB+bknEKdr9j1E1cMUFseYtjBj5King5rhLW8kuW+EeVV3gI2U/GE8bNoxFA2KRdv/3Ekp67RoNbjhr+a65ImeIf5BF3vV5uvCk0jccxpW3YQfdNmBB65kcl+MgveumNIdyNxWzrmljiZ397KPaegquORGJuoIqxFkzdE72s/7+o+s8hdPl1icZiuvy+UBSdRmnOJMz1RmUYefl1GdooyabL77//89LHdZb8NGk7S8Zs/mtup5/CXWVtevl9SaM5+luSjfPlX//41z/+JwAA//+KE84YqgsAAA=="'
  modified: "2027-01-02T12:23:57.456063833Z"
  outputs:
    __inputs:
      apiVersion: helm.sh/v4
      kind: GeneratedValues
      metadata:
        name: generatedvalues
    apiVersion: helm.sh/v4
    kind: GeneratedValues
    metadata:
      name: generatedvalues
    values:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '"H4sIAAAAAAAA/2yWye6rTJbEX+WTt9wuwAYMV+pFMmMGm9m4qAXznGBmKNW7t/5XLXWXVLnMlEKR50i/iL//85JXbXb5fYmGAZ2zbmijOZvQuZ3+dkRde/l1yReYzFUPL78vRQY5cPl1mbN9vvy+/NfPYQVJMf7iBMtRRIUDjvDnNoS6ovDsyXEgQwqwKSwoFFNmfCHgwD6sQhREO71FN7KsgcEWzbdsKonZMBaYkwh4YIRQN6eNMwPeM01e2B514IBC3LDDOMGu88qu18ppOGkkAfrQHeWqO8r2dIRDr3XcwPsthLwjaDpoJIC7Ath1LrgKW1EIlQ4wibO/kq3EN94UWGC6ABAKy2/g510FvcICky9DiNDsYD2Rr+xDN0ivXnoU+FV2RQixxT9z6YHtld/fVZp9KER0zWT8uZhjzDF1yZeOdQvhOHiWPVTToL1edtdFWI9XOt1f+9ElxyZ7jtDGrJh/OYRzAFRdORpRdVkQdqouuNeShPDLWvoZE1QDzqOc8fF1J5RDcEgchY771FJg69OrwjVBH66Jgdwtx6V1V55ilFxTreFDuCJpcP88kZPTTXJYKGa7l+Z21wie2Ay56wwiYfvzVNhCanXeedebeWN58Wtdo5HmciOEa7t0EuFkyRtclcdy8N9b7nf6hA5soiq37zTHu6zcXnXpvkhpsKlGXVzHJWXyobZzloUQ69O4aWrvNklbt3NM7cQGKHQWAKkOHDbXAfGzp5TfBBbdTAFsCjfwIGULw5NtVwihWAOXLYqRLQSRNRMemIGibgHLmq4MNmXjt4D3LMwBpoyywN3Aj9L5vwom8aNQmO5Oq9WxR+27mcpd6uSn7/vo9glOAWy8GTzU/qOUa2IAU9BYE/BFIbBAYZfcPl4hfO2Po3feBdG54+cWyRVXcMXd8uL9Mej06Uxk1A1HYn81FZMCNQiajvI8Zg1ovutQqg0hZWRTGUhM5u6OyuCyOMjfimCnz/HQi1Ovl02yleXce0F0bsjAUsz+bgqbobGarSrLCSHE6efG3EpCnGTgLworcgmDS+uHwr/6xj1eJ+kJJP+uOU2o9Qa36PtV6a/Uc39tfc2dIczQge/vbusH8BAp+KGveu1OguPLVAffDN5wyXF/XFMjm/xUE6b7lehZgGKiWPCqbBsh/JB7LtbsA9doK/4iBtnYk0x1OjcvSGTwq3wzlYRfjIJXg1Ntjg/KkQo8D/Z5T7TyWEKYAAcodPMintMXX4j/DuEfcAgG/x9gcvl1abLj35Fj2eCvl6V4wBH+UoXg/7Aj9D+4ASoHTAEQ+Qoi11m/JT7gkpy276Q30hJnPySjtdNtr1I9aL/PYwW2/ZTmEMKSccZGvW5rQJiEi6UU5bnuNxhV+zyxYehm1Qjql2p8VfwZkXL9JbFZ8LcTQwS6eB0hHLf1VdXszupZT4D6DtXCdfQr8hyATvdxGp0IwumlgKQ5ieF8dTOFWuOJ2d55NYV8HsIFc/EXL7J3CUXim02COwr959VZp60WnlG8rMmTcPXngQBE5y1yqDMZRDp9gIAdHICFECdowdjMPWrS7osCeMZkPJSLcIPiZlRcPBXUfMOHWntR5purDGrUfNo6jJMgPB6xviF0l4EbWwF/WohtD/Ebzqrskw8FT+/s9JjMNcCup6nwwATsH2CyLlSKKShwTu1dGIWwcKGCl4B4nvl572LhXurOFoHSWHxeFCZHNZ7Emr8Zl5pGLS9McIVcgamWcRuMGgpYCL0rw/IH2pWVGoj48vaOTxlZQb+ldnrvPBtt8sF7zJPToscXdjYfMdrWUpsQaAlWiGsIe1w4tQS8p1X4chrB5rRmPF7msdyv+fs01KBsyheilJYoNqy7M7aO2vOrHRXivSNGFIewtTfg9NsUH9VcKcWJ2V71nLb1XbppzunnQdM2EIS1xAdKFD5yYg23V5HHo9ZFlITlIYQFjbxX4mG77X5/feYsNkFdpMvQfPZANLYb5LI11coxwDhv4TKFVx134Mj0RpqCN9Y/v5DipRK4IhAA8xiXyZBz5u1Z1LTExFsZGxMGHc3LqH+iUb/cynv1AZokWnc2ezHfOISCXPGTRtfJbbe7Pf34I8uT7EdF3+8nowpCxNgb7xvPBH/b0UY/MhAN2Qqa90dANkM7QwjbvMPIXYSS7nbn1FImps4sGmjbwfrbzdNkZRqTXZECtH63mlFBJUNF7I/nu6IiIXwwH2xOJMlObKmPpGV8qWTbWs2zS1byut0DBZXMj6VJhGBkqoHq0jDrW1G2EIubDsND6Fx3onKvx9DEqFp47DWfAdbMTpvZBy920XfHeifytgKdn5whHrqV1VrA+uZnot75MoYQT5X8zBZHdwVORqnlE1gcQsbTzcuh+lF0un/WqPMzaVZ1PkHiS/ZJEs8ndtOO+YU+Q4icKp4HHw4LcJznzEJv6J6bHBzPO+3DVlnL4/pKGOw7oL5e2X7brVZqBXMkfwigzyMhTJQ2smgrQHWXq+TRue0K9q2CEq8F5prGqzPuY0/W+/pILUKUX2cwdLjl263z7oy1RULYLQDtsMe9926T6OjVeaBVYqpsYXJPv5tF4qiB4TZY701okmXyw2tjTrT5aLCETRuEEKa9CxkKxV0Ay8mIcwNDsj0qyq1A3I+mv76mOdIigYPp60cV0nU1vF/9GNLE+dKqzAyh8KXmPLCGmh0ZktYebRTFay9Mb6ZwZt97oDdsl+ts4qnR2I5EITGevUZZfG1GrlVXLoSe4FfKj2tWHUs2dYLSvB+bknEKdr9j1E1cMUFseYtjBj5King5rhLW8kuW+EeVV3gI2U/GE8bNoxFA2KRdv/3Ekp67RoNbjhr+a65ImeIf5BF3vV5uvCk0jccxpW3YQfdNmBB65kcl+MgveumNIdyNxWzrmljiZ397KPaegquORGJuoIqxFkzdE72s/7+o+s8hdPl1icZiuvy+UBSdRmnOJMz1RmUYefl1GdooyabL77//89LHdZb8NGk7S8Zs/mtup5/CXWVtevl9SaM5+luSjfPlX//41z/+JwAA//+KE84YqgsAAA=="'
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    kind: []
    metadata: []
  provider: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default::f58c1d2e-4edd-4123-8168-850e0669ec64
  type: kubernetes:helm.sh/v4:GeneratedValues
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:GeneratedValues::app:generated/certificates
- created: "2027-01-02T12:23:57.487263878Z"
  custom: true
  id: hooks
  inputs:
    apiVersion: helm.sh/v4
    digests:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '{"objects":"dd2db867cd27aa968a866c4f","program":"f1c87c4e26d205696008829e"}'
    generations:
      generated/certificates: negzrear
      generated/values: umzavcwz
    hooks:
      post-delete: ConfigMap [secret]
      pre-install: ConfigMap [secret]
      pre-upgrade: ConfigMap [secret]
    installs: true
    kind: Hooks
    manifests:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '"H4sIAAAAAAAA/7yVS4+jutaG/wvj1PdxCa2ukvagCTYpEpy28TLEW3tAMBWCzaUSOqFo1X8/qt592SX1kc7g6AzXC17vg4T8fLXqvtcX6+GrNfSX8U5Vphor6+HPr1YxnER1vpz6znqwro61sFQxFm9vfhmO50JV1oP1VJhLZb0uLH3qlPVgrfru6XRMisFaWG01Fj9OFF3Xj8V46rtvVXVl2v+71P//1m09vGt+XVhd0Vbv07vuyTS363CxXl//WljDubo7dZexMOZ/TfqP5n+Q/krvhqMubn09/SL9yfAfko7nL/8d0B8r34N+T+/MeSoaPZVvoK8L61KV52q8WA9/WtbC2qb2uE2dFQMV81MQMhFDCjKmNgb27Zk9rrQTp8BWlSYhzeAsbeylEAfSNiwNTc6ECWle35QWdZbh5W6t6mQWfaHxjrbqXGb1uYDSV3OwogLPTGNEYbnhAs/KJiwDloHAiOVqUxgDNFORmgOfd0NQIQeleU0KbT5ww/QeVLBbGyKQfuGCxcq+B5YbUmh74g2+qtuABBIJB3xmNpoEiLcdYcZjrFzVscwQyoM1dcjEHBLvG4IAxBuXoIDsFGKkbOxJV+HUxte37wRg/ep0WdIuSPnLOKVYfRHC6MRIXWXllOhasNb/kqxFXrVynTbBshDqSuzLkuohJhF6kXCcuCdY2cbhLht6FtUATbIpuyADQ25FTm4cBxRcZ9zz4Jpkhuyijy8HLxYkj88S7l8OJrlBGyPA1BZrE2zt0aXz8ZzaziMDsSTt0FEncPa3YaImJlX7aJN2DKrO9CrELxCWdpobLEKYtq4PAu4TiTDnOaEFxwkD55a0ZLeZVSowLLkQj6X7eCW51Dwa0arbnyXWXqY/nitNCHBxU3zvq1n1kJceDxkia7VLI2fkDWtoe/+h0mYlbXXhwCCLBg84WTEkJ2jiumzqUOrlRrWTc4DSFpFoMoReUhicCtiUuDI/gDNvvWC1t8c48fCsoniZIj1DNPRCfHKYF3DSjlslBAguHgkM28OaGUn728Flp8Idn0VDZuapsUKJXxh24hp3HOKAgnrOBFtJ7QQEqSARQrO1wvR07wGIQNkmLBELJIo7buQjOAKvtHymQqykq15oqzDTMdvbLABh4tRTkuqYCajfznpsrSTDMk0wCwCOV6qxePu3GDxeK401bdVO6JoRBBvWKiby4zJ1jV9F+JJF41ys6/UB6s/CUfnWU0WWD5jmCoEwm9S9L9Ksdve2HwCIhBocsEh1DOIghdiRhvjwaaAVGvyDw/ZyZqPI4yJx8WMBpKNu6YGRpwoNN87rD2KdOPvMuVUZ4SVM2wQpmTpGFq7tCrP3ldFLFjnjdpaXVSN3Mid9BqUvhVgKdPETqKMS1VPB2ap0Bj/VTldp51nlag22caquvjKQkLyMN9rs/QrXZ+kk/i4MnmlrBjB0c2jQknuln7hHm3XkkQrlpBBH1E38BJSbNfupBMej9kCrRmSMC5RFQ8iReObZZYLm6CXaXJNGfq5w4B3cIayOg9l6ATrMShywkofORKT1i10Yk8KImQmWp6EcD+boJ9kY7j3tpU2seStm4bKE5YmXNOxKNbomSEbSZtsUk93K9E4VyajQ8SaB2xLaeNrYS6dwyPy2jwOxVTrWXDM3DQlLM4IU+B1Do6z0eK5Ef6WziA/d4FP90dvbU1/lsNnbGCjoZeF8srlHpiQH+zPtv93DWxA7tvo3d/Txjz+shfW5u8LhU7vN+vt75/zU7+JSWovvTly8d8finY4Xv9fw9/iHCt+Pd0/d0LTlrfyR/xDR+/Guuh6b/jY+WX978lfjz+FOzWf9NDw/W++lv/i9ct/7dvF73S3+Fuzip3H/ev1XAAAA///G1tm3BQkAAA=="'
    metadata:
      name: hooks
    objects:
    - '- v1 ConfigMap released-chart-with-hooks/app'
    - '- v1 ConfigMap released-chart-with-hooks/user'
    - '- v1 Secret released-chart-with-hooks/login'
    - '- v1 Secret released-chart-with-hooks/tls'
    release:
      chart: app
      name: app
      namespace: released-chart-with-hooks
  modified: "2027-01-02T12:23:57.487263878Z"
  outputs:
    __inputs:
      apiVersion: helm.sh/v4
      kind: Hooks
      metadata:
        name: hooks
    action: install
    apiVersion: helm.sh/v4
    cluster: $CLUSTER
    clusterUid: $SYSTEM_UID
    kind: Hooks
    metadata:
      name: hooks
    run: iqlhb77t
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    digests: []
    generations: []
    hooks: []
    installs: []
    kind: []
    manifests: []
    metadata: []
    objects: []
    release: []
  provider: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default::f58c1d2e-4edd-4123-8168-850e0669ec64
  type: kubernetes:helm.sh/v4:Hooks
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:Hooks::app:hooks/before
- created: "2027-01-02T12:23:57.505800545Z"
  custom: true
  dependencies:
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:Hooks::app:hooks/before
  id: released-chart-with-hooks/tls
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '{"cert":{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":"\"LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURCekNDQWUrZ0F3SUJBZ0lRSDlXRVlDQXhwdkVhWWF4OHdhMzVoakFOQmdrcWhraUc5dzBCQVFzRkFEQU4KTVFzd0NRWURWUVFERXdKallUQWdGdzB5TnpBeE1ESXhNakl6TlRkYUdBOHlNVEkyTVRJd09URXlNak0xTjFvdwpEVEVMTUFrR0ExVUVBeE1DWTJFd2dnRWlNQTBHQ1NxR1NJYjNEUUVCQVFVQUE0SUJEd0F3Z2dFS0FvSUJBUURoCis4QnBSTytxSFduVVlkMlZkeWcxMkhVRm5uMHVXemZHSjB4aVdvN0s4QkpJNGEyZUgxT3VRcmJDOWpoRGhUUjMKcnBWUlNwaXNwTFBQU21tYTBvMWlNOG8yb3JVNXJrZU9yblMwUmJEUFQ0VHlBL0t2QzgrS01IRUV4NmpnQ1B1YwpxQlJNemI0NmtBenlodDFyUDc0SXlFVDUxL25UVU9MZEFTTXNQaTFMRU1wMmNOKzdSVFU4TVVIc2IvNXZkTGtECnYrZFk3Wk8rekNNUTVwdTY5dzdoUXc3TDRENHdOSG1tTjRjQm96eklCZ0dsTURUWGp3UTNCREZxUjJhcjhDZk4Kdmx1bUc0VGVjWEEySUp1eURxM2ZXbU1zL3BCY0tJM3FzdGJ4SEkzUGpoVVA1R3BTNmtLdVVUVTVINUpLbHRlZQowb2Ria2tqVjNzR3dteEM5alRiTkFnTUJBQUdqWVRCZk1BNEdBMVVkRHdFQi93UUVBd0lDcERBZEJnTlZIU1VFCkZqQVVCZ2dyQmdFRkJRY0RBUVlJS3dZQkJRVUhBd0l3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFkQmdOVkhRNEUKRmdRVXg4S2l5eGFsWGtzaHhHbUhPV1dXL3daWXpFQXdEUVlKS29aSWh2Y05BUUVMQlFBRGdnRUJBSUJ1ZlN5UApQeEp5b1RYZzRtVXJaM2FIaUNnQ2c3UlZieEpwTTh6VHM1YW1weWNTcUxLMEdZS1lZa202VlY5dlk4RG1tLzZsCjZOZXNoWUc5ZVV4VEs5MUhGcEhxaTRCc1p5Sk1nek1qdXdHU0l1enhvRUZUMytwQjY5eFhrZ1M5ODBqQmlpUlQKbjE4T3c5M2g0RnNIQVd1SUJGQ2M5MUd2WjYxcU13Q0pQejVWRTVEWGpDTEVqTWsxUjg3MklvMjZPeFB3b2pDegplL3BEbzdVbFdZbnlGNm5aODJNalVzRVRXSDZtblg5MWtDY3k3SjJkTmVzV2RMRXM3MjRvQkEvMEZGZ0RLSFNOClo1eGZGakJKMUw4UmJxK041a1NzSDZtTUN0dSthTkR2SDNRSWNEdU5nREtZektreVovQzVJbnp5Qk83Y0xoeXUKY0FUQUk4a1A0T3NxMXU0PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==\""}}'
    kind: Secret
    metadata:
      name: tls
      namespace: released-chart-with-hooks
  modified: "2027-01-02T12:23:57.505800545Z"
  outputs:
    __fieldManager: pulumi-kubernetes-37cdcbe1
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        plaintext: '{"cert":{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":"\"LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURCekNDQWUrZ0F3SUJBZ0lRSDlXRVlDQXhwdkVhWWF4OHdhMzVoakFOQmdrcWhraUc5dzBCQVFzRkFEQU4KTVFzd0NRWURWUVFERXdKallUQWdGdzB5TnpBeE1ESXhNakl6TlRkYUdBOHlNVEkyTVRJd09URXlNak0xTjFvdwpEVEVMTUFrR0ExVUVBeE1DWTJFd2dnRWlNQTBHQ1NxR1NJYjNEUUVCQVFVQUE0SUJEd0F3Z2dFS0FvSUJBUURoCis4QnBSTytxSFduVVlkMlZkeWcxMkhVRm5uMHVXemZHSjB4aVdvN0s4QkpJNGEyZUgxT3VRcmJDOWpoRGhUUjMKcnBWUlNwaXNwTFBQU21tYTBvMWlNOG8yb3JVNXJrZU9yblMwUmJEUFQ0VHlBL0t2QzgrS01IRUV4NmpnQ1B1YwpxQlJNemI0NmtBenlodDFyUDc0SXlFVDUxL25UVU9MZEFTTXNQaTFMRU1wMmNOKzdSVFU4TVVIc2IvNXZkTGtECnYrZFk3Wk8rekNNUTVwdTY5dzdoUXc3TDRENHdOSG1tTjRjQm96eklCZ0dsTURUWGp3UTNCREZxUjJhcjhDZk4Kdmx1bUc0VGVjWEEySUp1eURxM2ZXbU1zL3BCY0tJM3FzdGJ4SEkzUGpoVVA1R3BTNmtLdVVUVTVINUpLbHRlZQowb2Ria2tqVjNzR3dteEM5alRiTkFnTUJBQUdqWVRCZk1BNEdBMVVkRHdFQi93UUVBd0lDcERBZEJnTlZIU1VFCkZqQVVCZ2dyQmdFRkJRY0RBUVlJS3dZQkJRVUhBd0l3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFkQmdOVkhRNEUKRmdRVXg4S2l5eGFsWGtzaHhHbUhPV1dXL3daWXpFQXdEUVlKS29aSWh2Y05BUUVMQlFBRGdnRUJBSUJ1ZlN5UApQeEp5b1RYZzRtVXJaM2FIaUNnQ2c3UlZieEpwTTh6VHM1YW1weWNTcUxLMEdZS1lZa202VlY5dlk4RG1tLzZsCjZOZXNoWUc5ZVV4VEs5MUhGcEhxaTRCc1p5Sk1nek1qdXdHU0l1enhvRUZUMytwQjY5eFhrZ1M5ODBqQmlpUlQKbjE4T3c5M2g0RnNIQVd1SUJGQ2M5MUd2WjYxcU13Q0pQejVWRTVEWGpDTEVqTWsxUjg3MklvMjZPeFB3b2pDegplL3BEbzdVbFdZbnlGNm5aODJNalVzRVRXSDZtblg5MWtDY3k3SjJkTmVzV2RMRXM3MjRvQkEvMEZGZ0RLSFNOClo1eGZGakJKMUw4UmJxK041a1NzSDZtTUN0dSthTkR2SDNRSWNEdU5nREtZektreVovQzVJbnp5Qk83Y0xoeXUKY0FUQUk4a1A0T3NxMXU0PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==\""}}'
      kind: Secret
      metadata:
        name: tls
        namespace: released-chart-with-hooks
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: f4a631601c62b808
      journal:
      - 1798892637496
      - 1798892637496
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '{"cert":{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":"\"LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSURCekNDQWUrZ0F3SUJBZ0lRSDlXRVlDQXhwdkVhWWF4OHdhMzVoakFOQmdrcWhraUc5dzBCQVFzRkFEQU4KTVFzd0NRWURWUVFERXdKallUQWdGdzB5TnpBeE1ESXhNakl6TlRkYUdBOHlNVEkyTVRJd09URXlNak0xTjFvdwpEVEVMTUFrR0ExVUVBeE1DWTJFd2dnRWlNQTBHQ1NxR1NJYjNEUUVCQVFVQUE0SUJEd0F3Z2dFS0FvSUJBUURoCis4QnBSTytxSFduVVlkMlZkeWcxMkhVRm5uMHVXemZHSjB4aVdvN0s4QkpJNGEyZUgxT3VRcmJDOWpoRGhUUjMKcnBWUlNwaXNwTFBQU21tYTBvMWlNOG8yb3JVNXJrZU9yblMwUmJEUFQ0VHlBL0t2QzgrS01IRUV4NmpnQ1B1YwpxQlJNemI0NmtBenlodDFyUDc0SXlFVDUxL25UVU9MZEFTTXNQaTFMRU1wMmNOKzdSVFU4TVVIc2IvNXZkTGtECnYrZFk3Wk8rekNNUTVwdTY5dzdoUXc3TDRENHdOSG1tTjRjQm96eklCZ0dsTURUWGp3UTNCREZxUjJhcjhDZk4Kdmx1bUc0VGVjWEEySUp1eURxM2ZXbU1zL3BCY0tJM3FzdGJ4SEkzUGpoVVA1R3BTNmtLdVVUVTVINUpLbHRlZQowb2Ria2tqVjNzR3dteEM5alRiTkFnTUJBQUdqWVRCZk1BNEdBMVVkRHdFQi93UUVBd0lDcERBZEJnTlZIU1VFCkZqQVVCZ2dyQmdFRkJRY0RBUVlJS3dZQkJRVUhBd0l3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFkQmdOVkhRNEUKRmdRVXg4S2l5eGFsWGtzaHhHbUhPV1dXL3daWXpFQXdEUVlKS29aSWh2Y05BUUVMQlFBRGdnRUJBSUJ1ZlN5UApQeEp5b1RYZzRtVXJaM2FIaUNnQ2c3UlZieEpwTTh6VHM1YW1weWNTcUxLMEdZS1lZa202VlY5dlk4RG1tLzZsCjZOZXNoWUc5ZVV4VEs5MUhGcEhxaTRCc1p5Sk1nek1qdXdHU0l1enhvRUZUMytwQjY5eFhrZ1M5ODBqQmlpUlQKbjE4T3c5M2g0RnNIQVd1SUJGQ2M5MUd2WjYxcU13Q0pQejVWRTVEWGpDTEVqTWsxUjg3MklvMjZPeFB3b2pDegplL3BEbzdVbFdZbnlGNm5aODJNalVzRVRXSDZtblg5MWtDY3k3SjJkTmVzV2RMRXM3MjRvQkEvMEZGZ0RLSFNOClo1eGZGakJKMUw4UmJxK041a1NzSDZtTUN0dSthTkR2SDNRSWNEdU5nREtZektreVovQzVJbnp5Qk83Y0xoeXUKY0FUQUk4a1A0T3NxMXU0PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==\""}}'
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
              f:tenon/journal-6b86ffde: {}
        manager: pulumi-kubernetes-37cdcbe1
        operation: Apply
        time: "2027-01-02T12:23:57Z"
      name: tls
      namespace: released-chart-with-hooks
      resourceVersion: "277"
      uid: 1a8d0e04-5c36-4bf9-aef9-f7669af88afe
    type: Opaque
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    data: []
    kind: []
    metadata: []
  provider: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default::f58c1d2e-4edd-4123-8168-850e0669ec64
  type: kubernetes:core/v1:Secret
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-with-hooks/tls
- created: "2027-01-02T12:23:57.514239291Z"
  custom: true
  dependencies:
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:Hooks::app:hooks/before
  id: released-chart-with-hooks/login
  inputs:
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '{"password":"UG52VWJBbUxXbzk5MXJmb09KY1o="}'
    kind: Secret
    metadata:
      name: login
      namespace: released-chart-with-hooks
  modified: "2027-01-02T12:23:57.514239291Z"
  outputs:
    __fieldManager: pulumi-kubernetes-37d48213
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
        plaintext: '{"password":"UG52VWJBbUxXbzk5MXJmb09KY1o="}'
      kind: Secret
      metadata:
        name: login
        namespace: released-chart-with-hooks
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: de90db22a8c7eb1e
      journal:
      - 1798892637502
      - 1798892637502
    apiVersion: v1
    data:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '{"password":"UG52VWJBbUxXbzk5MXJmb09KY1o="}'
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
              f:tenon/journal-5c1bb866: {}
        manager: pulumi-kubernetes-37d48213
        operation: Apply
        time: "2027-01-02T12:23:57Z"
      name: login
      namespace: released-chart-with-hooks
      resourceVersion: "278"
      uid: d59d270d-03c9-45db-bdea-9fec16bc92b2
    type: Opaque
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    kind: []
    metadata: []
    stringData: []
  provider: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default::f58c1d2e-4edd-4123-8168-850e0669ec64
  type: kubernetes:core/v1:Secret
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-with-hooks/login
- created: "2027-01-02T12:23:57.518216804Z"
  custom: true
  dependencies:
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:Hooks::app:hooks/before
  id: released-chart-with-hooks/user
  inputs:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      annotations:
        checksum:
          4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
          plaintext: '"c8063edf92d4af699886a4f5338e5464d7e435a56971058df181214d01b96b74"'
      name: user
      namespace: released-chart-with-hooks
  modified: "2027-01-02T12:23:57.518216804Z"
  outputs:
    __fieldManager: pulumi-kubernetes-37e9f999
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        annotations:
          checksum:
            4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
            plaintext: '"c8063edf92d4af699886a4f5338e5464d7e435a56971058df181214d01b96b74"'
        name: user
        namespace: released-chart-with-hooks
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: a00f7fb6a1ac3de9
      journal:
      - 1798892637506
      - 1798892637506
    apiVersion: v1
    kind: ConfigMap
    metadata:
      annotations:
        checksum:
          4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
          plaintext: '"c8063edf92d4af699886a4f5338e5464d7e435a56971058df181214d01b96b74"'
      creationTimestamp: "2027-01-02T12:23:57Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:checksum: {}
              f:tenon/journal-86d9d419: {}
        manager: pulumi-kubernetes-37e9f999
        operation: Apply
        time: "2027-01-02T12:23:57Z"
      name: user
      namespace: released-chart-with-hooks
      resourceVersion: "279"
      uid: b39de82d-1e3c-4fd7-8151-9a41fc7d9fb8
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    kind: []
    metadata: []
  provider: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default::f58c1d2e-4edd-4123-8168-850e0669ec64
  type: kubernetes:core/v1:ConfigMap
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-with-hooks/user
- created: "2027-01-02T12:23:57.520187403Z"
  custom: true
  dependencies:
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:Hooks::app:hooks/before
  id: released-chart-with-hooks/app
  inputs:
    apiVersion: v1
    data:
      greeting: hello
    kind: ConfigMap
    metadata:
      name: app
      namespace: released-chart-with-hooks
  modified: "2027-01-02T12:23:57.520187403Z"
  outputs:
    __fieldManager: pulumi-kubernetes-37f00408
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        greeting: hello
      kind: ConfigMap
      metadata:
        name: app
        namespace: released-chart-with-hooks
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 36cdda8d208ca6a6
      journal:
      - 1798892637512
      - 1798892637512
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
              f:tenon/journal-b9342fb7: {}
        manager: pulumi-kubernetes-37f00408
        operation: Apply
        time: "2027-01-02T12:23:57Z"
      name: app
      namespace: released-chart-with-hooks
      resourceVersion: "280"
      uid: 4243c610-466e-47ab-a4d4-ae2424115eb2
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    data: []
    kind: []
    metadata: []
  provider: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default::f58c1d2e-4edd-4123-8168-850e0669ec64
  type: kubernetes:core/v1:ConfigMap
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-with-hooks/app
- created: "2027-01-02T12:23:57.539865923Z"
  custom: true
  dependencies:
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-with-hooks/login
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::app:released-chart-with-hooks/tls
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:Hooks::app:hooks/before
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-with-hooks/app
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::app:released-chart-with-hooks/user
  id: hooks
  inputs:
    apiVersion: helm.sh/v4
    hooks:
      pre-delete: ConfigMap [secret]
    kind: Hooks
    manifests:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '"H4sIAAAAAAAA/3SVX4+jOhLFvwvP6V3+hNF0S/dhCDZpEpyxcRniq/tAMB2CzZ9OmIRm1N99ldnbmpnV3sdzXFWnkFD9vlt13+uL9fTdGs7Vg6pMNVbW05/frWI4iep8OfWd9WRdHWthqWIs7oXfhuO5UJX1ZL0U5lJZ7wtLnzplPVmrvns5HZNisBZWW43FR0fRdf1YjKe++5FUV6b916X+9z3aevo1+H1hdUVb/WY+qPmsX4bXV+v9/a/3hXWpynM1XqynPy1rYW1Te9ymzoqBivkpCJmIIQUZUxsD+/FmjyvtxCmwVaVJSDM4Sxt7KcSBtA1LQ5MzYUKa1zelRZ1leLlbqzqZRV9ovKOtOpdZfS6g9NUcrKjAM9MYUVhuuMCzsgnLgGUgMGK52hTGAM1UpObA590QVMhBaV6TQptP3DC9BxXs1oYIpN+4YLGyH4HlhhTanniDr+o2IIFEwgGfmY0mAeI+I8x4jJWrOpYZQnmwpg6ZmEPifUMQgLjvJSggO4UYKRt70lU4tfH1/p0ArF+dLkvaBSl/G6cUq29CGJ0YqausnBJdC9b635K1yKtWrtMmWBZCXYl9WVI9xCRCbxKOE/cEK9s43GVDz6IaoEk2ZRdkYMityMmN44CC64x7HlyTzJBd9Pnt4MWC5PFZwuPbwSQ3aGMEmNpibYKtPbp0Pp5T23lmIJakHTrqBM7+NkzUxKRqn23SjkHVmV6F+A3C0k5zg0UI09b1QcBjIhHmPCe04Dhh4NySluw2s0oFhiUX4rl0n68kl5pHI1p1+7PE2sv053OlCQEuborvfTWrHvLS4yFDZK12aeSMvGENbR8/VdqspK0uHBhk0eABJyuG5ARNXJdNHUq93Kh2cg5Q2iISTYbQWwqDUwGbElfmB3DmrRes9vYYJx6eVRQvU6RniIZeiC8O8wJO2nGrhADBxTOBYXtYMyNpfzu47FS446toyMw8NVYo8QvDTlzjjkMcUFCvmWArqZ2AIBUkQmi2VpieHj0AESjbhCVigURxx418BkfglZavVIiVdNUbbRVmOmZ7mwUgTJx6SlIdMwH1vddjayUZlmmCWQBwvFKNxf3fYvB8rTTWtFU7oWtGEGxYq5jIj8vUNX4V4UsWjXOxrtcHqL8KR+VbTxVZPmCaKwTCbFL3sUiz2t3bfgAgEmpwwCLVMYiDFGJHGuLDl4FWaPAPDtvLmY0ij4vExc8FkI66pQdGnio03DivP4l14uwz51ZlhJcwbROkZOoYWbi2K8zeV0YvWeSM21leVo3cyZz0GZS+FGIp0MVPoI5KVE8FZ6vSGfxUO12lnVeVqzXYxqm6+spAQvI23miz9ytcn6WT+LsweKWtGcDQzaFBS+6VfuIebdaRZyqUk0IcUTfxE1Bu1uynEhyP2gOtGpExLlAWDSFH4pVnlwmao5doc00a+bXCgXdwh7A6DmbrBegwK3HASh46E5HWL3ZhTAojZiZYnoZyPJijn2RjuPe0lzax5q2YhcsSlide0rAr1eiaIBlJm21TTHYr0ztVJKNCx5sEbkto42ljL53CIfN9Hgdiq3SsuWZuGhKWZgQp8DuGRlnp8VyJ/kpnER+6waf6s7e3p77KYbO3MVDQy8L5YnOPTEkO9lfa/7jDWxA7tvqHG3384w9rYX3trnD40m6z/vHROb/0u7iU1uJv0Cx+J8fCGvrL+IGO39RD92Ka23W4fNin7jIWxvyPfHjphqYtb+WH/4G23+VDdT02/W18ufs/YbX4v5D6r/tL3k/1MBx1cevr6W/7l7Sf6sGcp6LR032n8fzt/vpR99f7fwIAAP//RjTZwa8HAAA="'
    metadata:
      name: hooks
    objects:
    - '- v1 ConfigMap released-chart-with-hooks/app'
    - '- v1 ConfigMap released-chart-with-hooks/user'
    - '- v1 Secret released-chart-with-hooks/login'
    - '- v1 Secret released-chart-with-hooks/tls'
    release:
      chart: app
      name: app
      namespace: released-chart-with-hooks
  modified: "2027-01-02T12:23:57.539865923Z"
  outputs:
    __inputs:
      apiVersion: helm.sh/v4
      kind: Hooks
      metadata:
        name: hooks
    apiVersion: helm.sh/v4
    cluster: $CLUSTER
    clusterUid: $SYSTEM_UID
    kind: Hooks
    metadata:
      name: hooks
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    apiVersion: []
    hooks: []
    kind: []
    manifests: []
    metadata: []
    objects: []
    release: []
  provider: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default::f58c1d2e-4edd-4123-8168-850e0669ec64
  type: kubernetes:helm.sh/v4:Hooks
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:Hooks::app:hooks/delete
- created: "2027-01-02T12:23:57.543217852Z"
  custom: true
  dependencies:
  - urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:Hooks::app:hooks/before
  id: hooks
  inputs:
    action: install
    apiVersion: helm.sh/v4
    hooks:
      post-install: ConfigMap [secret]
      post-upgrade: ConfigMap [secret]
    kind: Hooks
    manifests:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      plaintext: '"H4sIAAAAAAAA/6yVX4+buhbFvwvPmXv5E446I52HEmwyJDi18TbER+eBYCYEmz+T0IShmu9+Nb3TnrZSpftwH9cy3mshWfv3xar7Xl+shy/W0F/Gu1N3GQtjrIe/vljFcBLV+XLqO+vBujrWwlLFWLx9+nk4ngtVWQ/WU2EulfW6sPSpU9aDteq7p9MxKQZrYbXVWHy7UXRdPxbjqe++ZtWVaf91qf/9Fm49/Bz9urC6oq1+se+euqFpy1tpvb7+vfjv0fca/2PZ8fz5/9T128xfur7bd9X12PS38emt6+vCulTluRov1sNflrWwtqk9blNnxUDF/BSETMSQgoypjYF9PbPHlXbiFNiq0iSkGZyljb0U4kDahqWhyZkwIc3rm9KizjK83K1VncyiLzTe0Vady6w+F1D6ag5WVOCZaYwoLDdc4FnZhGXAMhAYsVxtCmOAZipSc+Dzbggq5KA0r0mhzR/cML0HFezWhgikX7hgsbLvgeWGFNqeeIOv6jYggUTCAZ+ZjSYB4m1GmPEYK1d1LDOE8mBNHTIxh8T7hiAA8dZLUEB2CjFSNvakq3Bq4+vbfwKwfnW6LGkXpPxlnFKsPgthdGKkrrJySnQtWOt/TtYir1q5TptgWQh1JfZlSfUQkwi9SDhO3BOsbONwlw09i2qAJtmUXZCBIbciJzeOAwquM+55cE0yQ3bRh5eDFwuSx2cJ9y8Hk9ygjRFgaou1Cbb26NL5eE5t55GBWJJ26KgTOPvbMFETk6p9tEk7BlVnehXiFwhLO80NFiFMW9cHAfeJRJjznNCC44SBc0tastvMKhUYllyIx9J9vJJcah6NaNXtzxJrL9MfzpUmBLi4Kb731ax6yEuPhwyRtdqlkTPyhjW0vf+j0mYlbXXhwCCLBg84WTEkJ2jiumzqUOrlRrWTc4DSFpFoMoReUhicCtiUuDI/gDNvvWC1t8c48fCsoniZIj1DNPRCfHSYF3DSjlslBAguHgkM28OaGUn728Flp8Idn0VDZuapsUKJXxh24hp3HOKAgnrOBFtJ7QQEqSARQrO1wvR07wGIQNkmLBELJIo7buQjOAKvtHymQqykq15oqzDTMdvbLABh4tRTkuqYCajf7npsrSTDMk0wCwCOV6qxeHtbDB6vlcaatmondM0Igg1rFRP5cZm6xq8ifMmicS7W9foA9SfhqHzrqSLLB0xzhUCYTereF2lWu3vbDwBEQg0OWKQ6BnGQQuxIQ3z4ONAKDf7BYXs5s1HkcZG4+LEA0lG39MDIU4WGG+f1H2KdOPvMuVUZ4SVM2wQpmTpGFq7tCrP3ldFLFjnjdpaXVSN3Mid9BqUvhVgKdPETqKMS1VPB2ap0Bj/VTldp51nlag22caquvjKQkLyMN9rs/QrXZ+kk/i4MnmlrBjB0c2jQknuln7hHm3XkkQrlpBBH1E38BJSbNfupBMej9kCrRmSMC5RFQ8iReObZZYLm6CXaXJNGfqpw4B3cIayOg9l6ATrMShywkofORKT1i10Yk8KImQmWp6EcD+boJ9kY7j3tpU2seStm4bKE5YmXNOxKNbomSEbSZtsUk93K9E4VyajQ8SaB2xLaeNrYS6dwyPw2jwOxVTrWXDM3DQlLM4IU+B1Do6z0eK5Ef6WziA/d4FP9wdvbU1/lsNnbGCjoZeF8tLlHpiQH+xPtv+7hLYgdW/1mRx///NNaWJ+6Kxw+ttusv793zk/9Li6ltXgH4+JnerxzS1WmGquf1V33ZJrbdbh8s7/hcPEbDP7CwMVvCLSwhnP1Q+J3cafms34anp/f3R/y/lF3w1EXt76e3u0f0v5Rd+Y8FY2e3jp9ReziO3P/fv1PAAAA//9+xU1YYQgAAA=="'
    metadata:
      name: hooks
    release:
      chart: app
      name: app
      namespace: released-chart-with-hooks
    run: iqlhb77t
  modified: "2027-01-02T12:23:57.543217852Z"
  outputs:
    __inputs:
      apiVersion: helm.sh/v4
      kind: Hooks
      metadata:
        name: hooks
    apiVersion: helm.sh/v4
    cluster: $CLUSTER
    clusterUid: $SYSTEM_UID
    kind: Hooks
    metadata:
      name: hooks
  parent: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart::app
  propertyDependencies:
    action: []
    apiVersion: []
    hooks: []
    kind: []
    manifests: []
    metadata: []
    release: []
    run: []
  provider: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::pulumi:providers:kubernetes::default::f58c1d2e-4edd-4123-8168-850e0669ec64
  type: kubernetes:helm.sh/v4:Hooks
  urn: urn:pulumi:released-chart-with-hooks::released-chart-with-hooks::kubernetes:helm.sh/v4:Chart$kubernetes:helm.sh/v4:Hooks::app:hooks/after
