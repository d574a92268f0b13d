package helper

import (
	"regexp"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// This file has the decisions about hooks, as pure functions.

// An action is what an update is to a chart.
type action string

const (
	install action = "install"
	// resume goes on with an unfinished install after the program has changed.
	resume  action = "resume"
	upgrade action = "upgrade"
	// none finds the chart installed, and runs nothing.
	none action = "none"
)

// event returns the event of a child's hooks, or "".
func (a action) event(role string) hook.Event {
	if a == resume {
		a = install
	}
	prefix, runs := map[string]string{before: "pre-", after: "post-"}[role]
	if !runs || a != install && a != upgrade {
		return ""
	}
	return hook.Event(prefix + string(a))
}

// triggers returns the inputs whose change makes a child run its hooks.
func triggers(old, now doc.Object) []doc.Path {
	changed := func(keys ...string) bool { return len(doc.Compare(doc.At(old, keys...), doc.At(now, keys...))) > 0 }
	var paths []doc.Path
	if changed("run") {
		paths = append(paths, doc.Keys("run"))
	}
	// The cluster alone can change the objects too, through lookup or its APIs. That is no upgrade.
	if changed("digests", "objects") && (changed("digests", "program") || doc.String(now, "digests", "program") == "") {
		paths = append(paths, doc.Keys("digests"))
	}
	if asksToReinstall(old, now) {
		paths = append(paths, doc.Keys("reinstall"))
	}
	if now["run"] == nil && isOtherRelease(old, now) { // the child after the objects follows the run alone
		paths = append(paths, doc.Keys("release"))
	}
	for _, key := range []string{Values, Certificates} {
		// To turn helmKeepGenerated on or off renews nothing.
		if doc.At(old, "generations", key) != nil && doc.At(now, "generations", key) != nil && changed("generations", key) {
			paths = append(paths, doc.Keys("generations", key))
		}
	}
	return paths
}

// isOtherRelease reports whether the release's name or namespace has changed, which Helm would take for another release.
func isOtherRelease(old, now doc.Object) bool {
	return doc.At(old, "release", "name") != doc.At(now, "release", "name") || doc.At(old, "release", "namespace") != doc.At(now, "release", "namespace")
}

// asksToReinstall reports whether the user has newly asked for the install hooks of a Chart that is installed.
func asksToReinstall(old, now doc.Object) bool {
	return doc.Bool(now, "reinstall") && !doc.Bool(old, "reinstall")
}

// showsInstall reports whether the object exists, and would not without the chart being installed.
func (m member) showsInstall() bool {
	return m.live != nil && (m.tag != fromEarlier || !plan.HasKeepPolicy(m.live))
}

// isInstalledAsRendered leaves out the objects of the Chart's last update, which may be those of another release.
func isInstalledAsRendered(members []member) bool {
	return slices.ContainsFunc(members, func(m member) bool { return m.live != nil && m.tag != fromEarlier })
}

// A start is the decision for a Chart whose hooks have no state yet.
type start struct {
	action action
	// missedHooks says that the Chart's objects were installed with no hooks.
	missedHooks bool
	// foreign, if set, names an object that the Chart's create will clash with.
	foreign string
}

func firstAction(members []member, from origin, mayAdopt bool) start {
	existing := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !m.showsInstall() })
	isResources := slices.ContainsFunc(existing, func(m member) bool { return plan.HasResource(m.live) })
	// Nothing says what was rendered last time, but a new version of the chart is plainly an upgrade.
	isNewer := slices.ContainsFunc(existing, func(m member) bool {
		return m.tag != noTag && m.tag != fromEarlier && versionOf(m.live) != "" && versionOf(m.live) != m.tag
	})
	s := start{action: none, missedHooks: from == withoutHooks || from == notInstalled && isResources}
	switch {
	case len(existing) == 0:
		return start{action: install}
	case from == notInstalled && !mayAdopt && !isResources:
		s.foreign = existing[0].ref.String()
	case from == hookless, isNewer && (mayAdopt || from != notInstalled):
		s.action = upgrade
	}
	return s
}

// stays says why an object does not go with its Chart, or returns "". hasOwner says that its tag is an ownerTag.
func (m member) stays(event hook.Event, hasOwner bool) string {
	switch {
	case m.wanted:
		return "the program still declares it"
	case m.live == nil:
	case event == hook.PostDelete:
		if !plan.HasKeepPolicy(m.live) {
			return "it has not been deleted"
		}
	case hasOwner && m.hasNewOwner(), !hasOwner && (object.Annotation(m.live, plan.HolderAnnotation) != "" || plan.ReleaseOf(m.live) != ""):
		return "it is somebody else's now"
	}
	return ""
}

// objection says why the objects that were found give no ground to run the delete hooks of an event, or returns "".
func objection(event hook.Event, members []member, hasOwners bool) string {
	for _, m := range members {
		if why := m.stays(event, hasOwners); why != "" {
			return m.ref.String() + " stays: " + why
		}
	}
	lasting := func(m member) bool { return plan.Cascades(m.ref) || plan.HasKeepPolicy(m.live) }
	if slices.ContainsFunc(members, func(m member) bool { return !lasting(m) }) { // those outlast an uninstall, so they count only alone
		members = slices.DeleteFunc(slices.Clone(members), lasting)
	}
	switch {
	case len(members) == 0:
		return "the Chart has no objects by which to tell that it goes"
	case event == hook.PreDelete && !slices.ContainsFunc(members, member.showsInstall):
		return "the chart's objects have gone already"
	}
	return ""
}

// shortSelector matches -t and -x, also after flags that take no value.
var shortSelector = regexp.MustCompile(`^-[defjryQ]*[tx]`)

// isPartial reports whether a command line of pulumi may delete some of a Chart's children and not the others.
func isPartial(args []string, chart string) bool {
	targets, targetsChart := false, false
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		short := shortSelector.FindString(arg)
		if name == "--exclude" || name == "--exclude-protected" && value != "false" || strings.HasSuffix(short, "x") {
			return true
		}
		targets = targets || name == "--target" || name == "--target-replace" || short != ""
		targetsChart = targetsChart || slices.Contains([]string{chart, "--target=" + chart, "-t" + chart, "-t=" + chart}, arg)
	}
	return targets && !targetsChart
}

// isDestroy reports whether a command line is that of pulumi destroy. With --run-program, that constructs the Charts which it deletes.
func isDestroy(args []string) bool {
	has := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	return has("destroy", "down", "dn") && !has("up", "update", "watch") // either could also be a flag's value
}
