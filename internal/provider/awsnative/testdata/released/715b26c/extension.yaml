# Recorded from a release's binaries by the test's -record flag. Do not edit.
desired:
  LogGroupName: logs
  RetentionInDays: 1
model:
  Arn: arn-1
  BearerTokenAuthenticationEnabled: false
  DeletionProtectionEnabled: false
  LogGroupClass: STANDARD
  LogGroupName: logs
  RetentionInDays: 1
resource:
  id: logs
  inputs:
    properties:
      LogGroupName: logs
      RetentionInDays: 1
    type: AWS::Logs::LogGroup
  outputs:
    __inputs:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        properties:
          LogGroupName: logs
          RetentionInDays: 1
        type: AWS::Logs::LogGroup
    outputs:
      Arn: arn-1
      BearerTokenAuthenticationEnabled: false
      DeletionProtectionEnabled: false
      LogGroupClass: STANDARD
      LogGroupName: logs
      RetentionInDays: 1
  urn: urn:pulumi:trial::tenon::aws-native:index:ExtensionResource::subject
