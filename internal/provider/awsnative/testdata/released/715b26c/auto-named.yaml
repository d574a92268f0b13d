# Recorded from a release's binaries by the test's -record flag. Do not edit.
desired:
  Description: kept
  Name: subject-560fcb5
  Type: String
  Value: first-password
model:
  Name: subject-560fcb5
  Type: String
  Value: first-password
resource:
  id: subject-560fcb5
  inputs:
    description: kept
    name: subject-560fcb5
    type: String
    value:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value: first-password
  outputs:
    __inputs:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        description: kept
        name: subject-560fcb5
        type: String
        value:
          4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
          value: first-password
    description: kept
    name: subject-560fcb5
    type: String
    value:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value: first-password
  urn: urn:pulumi:trial::tenon::aws-native:ssm:Parameter::subject
