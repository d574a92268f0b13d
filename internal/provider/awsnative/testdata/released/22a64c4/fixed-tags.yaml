# Recorded from a release's binaries by the test's -record flag. Do not edit.
desired:
  Name: g
  Tags:
  - Key: team
    Value: a
model:
  DatasetGroupArn: datasetgrouparn-1
  Name: g
  Tags:
  - Key: team
    Value: a
resource:
  id: datasetgrouparn-1
  inputs:
    name: g
    tags:
    - key: team
      value: a
  outputs:
    __inputs:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        name: g
        tags:
        - key: team
          value: a
    __origin: created
    datasetGroupArn: datasetgrouparn-1
    name: g
    tags:
    - key: team
      value: a
  urn: urn:pulumi:trial::tenon::aws-native:personalize:DatasetGroup::subject
