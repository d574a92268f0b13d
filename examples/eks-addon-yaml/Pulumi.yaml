name: eks-addon-yaml
description: An EKS add-on whose write-only resolveConflicts goes with every update. Run up, set version, and run up again.
runtime: yaml
config:
  cluster: {type: string, default: example}
  version: {type: string, default: v1.11.3-eksbuild.1}
resources:
  coredns:
    type: aws-native:eks:Addon
    properties:
      clusterName: ${cluster}
      addonName: coredns
      addonVersion: ${version}
      resolveConflicts: OVERWRITE
outputs:
  arn: ${coredns.arn}
