name: eks-addon-typescript
description: An EKS add-on whose write-only resolveConflicts goes with every update. Run up, set version, and run up again.
runtime: nodejs
