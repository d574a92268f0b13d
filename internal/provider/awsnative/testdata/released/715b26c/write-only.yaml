# Recorded from a release's binaries by the test's -record flag. Do not edit.
desired:
  AddonName: coredns
  AddonVersion: v1
  ClusterName: main
  ResolveConflicts: OVERWRITE
  Tags:
  - Key: b
    Value: x
  - Key: a
    Value: x
model:
  AddonName: coredns
  AddonVersion: v1
  Arn: arn-1
  ClusterName: main
  Tags:
  - Key: a
    Value: x
  - Key: b
    Value: x
resource:
  id: main|coredns
  inputs:
    addonName: coredns
    addonVersion: v1
    clusterName: main
    resolveConflicts: OVERWRITE
    tags:
    - key: b
      value: x
    - key: a
      value: x
  outputs:
    __inputs:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        addonName: coredns
        addonVersion: v1
        clusterName: main
        resolveConflicts: OVERWRITE
        tags:
        - key: b
          value: x
        - key: a
          value: x
    addonName: coredns
    addonVersion: v1
    arn: arn-1
    clusterName: main
    resolveConflicts: OVERWRITE
    tags:
    - key: a
      value: x
    - key: b
      value: x
  urn: urn:pulumi:trial::tenon::aws-native:eks:Addon::subject
