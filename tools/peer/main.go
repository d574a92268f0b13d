// Command peer is the official Kubernetes provider, for the benchmark and the
// differential suite to run beside Tenon. It is a module of its own.
package main

import "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"

func main() { provider.Serve("kubernetes", "4.25.0", nil, nil) }
