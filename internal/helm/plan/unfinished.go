package plan

import (
	"time"
)

// This file decides how a release goes on after a revision that failed or was interrupted.

// A Revision is one record in a release's history.
type Revision interface {
	IsDeployed() bool
	// FirstDeployed is the time of the first install.
	FirstDeployed() time.Time
}

// Unfinished is given a history, oldest first. It returns the last revision that succeeded, if any, and those since.
// Any of their objects may be on the cluster, though Helm looks at one manifest only.
func Unfinished[R Revision](history []R) (deployed R, since []R) {
	for _, v := range history {
		switch {
		case v.IsDeployed():
			deployed, since = v, nil
		case v.FirstDeployed().Equal(history[len(history)-1].FirstDeployed()): // others are the history of an uninstalled namesake
			since = append(since, v)
		}
	}
	return deployed, since
}

// A HookRun is how far an install came with one of its hooks.
type HookRun struct {
	PreInstall, PostInstall    bool
	Started, Succeeded, Failed bool
}

// IsOwed reports whether the hook is still to run. An upgrade never would, so the chart must be installed again.
func (h HookRun) IsOwed() bool { return (h.PreInstall || h.PostInstall) && !h.Succeeded }

// SkipsPreInstall reports whether the next attempt at the install leaves out the hook's pre-install event. Once there are
// objects it does, since the hook may have made a password or a claim that they use. An earlier attempt may have left it out too.
func (h HookRun) SkipsPreInstall(wroteObjects bool) bool {
	return wroteObjects && (h.Started && !h.Failed || !h.PreInstall)
}
