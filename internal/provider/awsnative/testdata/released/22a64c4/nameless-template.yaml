# Recorded from a release's binaries by the test's -record flag. Do not edit.
desired:
  PolicyStoreId: s
  Statement: x
model:
  PolicyStoreId: s
  PolicyTemplateId: policytemplateid-1
  Statement: x
resource:
  id: s|policytemplateid-1
  inputs:
    policyStoreId: s
    statement: x
  outputs:
    __inputs:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        policyStoreId: s
        statement: x
    policyStoreId: s
    policyTemplateId: policytemplateid-1
    statement: x
  urn: urn:pulumi:trial::tenon::aws-native:verifiedpermissions:PolicyTemplate::subject
