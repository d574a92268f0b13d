name: crd-version-typescript
description: Moves a custom resource from v1beta1 to v1 in place. Run up, set version to v1, and run up again.
runtime: nodejs
