# Recorded from a release's binaries by the test's -record flag. Do not edit.
desired:
  CatalogId: c
  DatabaseName: d
  TableInput:
    Name: t
model:
  CatalogId: c
  DatabaseName: d
  Name: name-1
  TableInput:
    Name: t
resource:
  id: c|d|name-1
  inputs:
    catalogId: c
    databaseName: d
    tableInput:
      name: t
  outputs:
    __inputs:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        catalogId: c
        databaseName: d
        tableInput:
          name: t
    catalogId: c
    databaseName: d
    name: name-1
    tableInput:
      name: t
  urn: urn:pulumi:trial::tenon::aws-native:glue:Table::subject
