# Recorded from a release's binaries by the test's -record flag. Do not edit.
desired:
  ApiId: a
  StageName: s
  Tags:
    team: a
model:
  ApiId: a
  StageName: s
  Tags:
    team: a
resource:
  id: a|s
  inputs:
    apiId: a
    stageName: s
    tags:
      team: a
  outputs:
    __inputs:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        apiId: a
        stageName: s
        tags:
          team: a
    apiId: a
    stageName: s
    tags:
      team: a
  urn: urn:pulumi:trial::tenon::aws-native:apigatewayv2:Stage::subject
