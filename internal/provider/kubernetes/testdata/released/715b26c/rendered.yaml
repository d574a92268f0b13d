# Recorded from a release's binaries by the test's -record flag. Do not edit.
files:
  1-manifest/v1-configmap-first-rendered-settings.yaml: |
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      name: settings
      namespace: first-rendered
provider:
  namespace: first-rendered
  renderYamlToDirectory: $DIR
resources:
- id: first-rendered/settings
  inputs:
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      name: settings
      namespace: first-rendered
  outputs:
    __initialApiVersion: v1
    __inputs:
      apiVersion: v1
      data:
        key: one
      kind: ConfigMap
      metadata:
        name: settings
        namespace: first-rendered
    __tenon:
      format: 1
    apiVersion: v1
    data:
      key: one
    kind: ConfigMap
    metadata:
      name: settings
      namespace: first-rendered
  urn: urn:pulumi:first-rendered::test::kubernetes:core/v1:ConfigMap::subject
