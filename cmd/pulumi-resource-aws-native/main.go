// Command pulumi-resource-aws-native is Tenon's provider for AWS Cloud Control. The Pulumi engine starts it.
package main

import (
	"fmt"
	"os"

	"tenon/internal/provider/awsnative"
)

func main() {
	provider := awsnative.New()
	if err := provider.Main(provider, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-aws-native:", err)
		os.Exit(1)
	}
}
