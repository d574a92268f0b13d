# Recorded from a release's binaries by the test's -record flag. Do not edit.
files:
  1-manifest/v1-configmap-second-rendered-settings.yaml: |
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      name: settings
      namespace: second-rendered
provider:
  namespace: second-rendered
  renderYamlToDirectory: $DIR
resources:
- id: second-rendered/settings
  inputs:
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      name: settings
      namespace: second-rendered
  outputs:
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        name: settings
        namespace: second-rendered
    __tenon:
      format: 1
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      name: settings
      namespace: second-rendered
  urn: urn:pulumi:second-rendered::test::kubernetes:core/v1:ConfigMap::subject
