// Package version holds Tenon's own version.
package version

// Tenon is the version of the command and the providers.
const Tenon = "0.1.0"
