// Package examples gives tenon demo its program. Each folder here is a Pulumi project.
package examples

import _ "embed"

// CoreDNS is the project file of the coredns-yaml example.
//
//go:embed coredns-yaml/Pulumi.yaml
var CoreDNS []byte
