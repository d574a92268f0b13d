name: coredns-typescript
description: Adds a zone to the CoreDNS that the cluster installed, and owns nothing else of it.
runtime: nodejs
