// Package tools pins the programs that the sandbox and the tests build.
//
// Each NAME.mod and NAME.sum is a module of its own, which keeps these heavy
// dependencies out of Tenon's go.mod. They are not called go.mod because a
// nested module cannot be embedded, and an installed tenon has no checkout.
// Change them with ./edit.
package tools

import "embed"

// Pins holds the module files.
//
//go:embed *.mod *.sum
var Pins embed.FS
