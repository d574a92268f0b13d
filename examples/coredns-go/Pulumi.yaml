name: coredns-go
description: Adds a zone to the CoreDNS that the cluster installed, with the Automation API.
runtime: go
