// Package report is how the packages that work on a cluster talk to the user.
package report

// A Reporter shows messages about one resource.
type Reporter interface {
	// Status replaces the resource's progress line.
	Status(text string)
	// Info adds a line to the run's diagnostics.
	Info(text string)
	// Warn adds a warning to the run's diagnostics.
	Warn(text string)
}
