// Command tenon installs Tenon's providers, shows and mends field ownership, and runs a sandbox.
package main

import (
	"os"

	"tenon/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
