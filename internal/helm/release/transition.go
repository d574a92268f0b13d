package release

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tenon/internal/debuglog"
	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A transition is the way from one manifest to another. A preview, a write and a search for drift all start from one.
type transition struct {
	target []member
	// base holds the objects of the last good revision. earlier also has what unfinished ones declared, each with Helm's marks.
	base    map[object.Ref]doc.Object
	earlier map[object.Ref][]doc.Object
	// dropped lists the earlier objects that target lacks, in the order of their deletion.
	dropped []member
}

func (op *operation) transition(ctx context.Context, base, target []manifest.Document) (t transition, err error) {
	t = transition{base: map[object.Ref]doc.Object{}, earlier: map[object.Ref][]doc.Object{}}
	if t.target, err = op.locate(ctx, target); err != nil {
		return t, err
	}
	manifests := [][]manifest.Document{base}
	for _, v := range op.attempts {
		objects, _ := v.Objects() // nothing was written of a manifest that cannot be read
		op.masker.see(objects)
		manifests = append(manifests, objects)
	}
	staying := refsOf(t.target)
	for i, objects := range manifests {
		members, err := op.locate(ctx, objects)
		if err != nil {
			return t, err
		}
		for _, m := range members {
			if m.ref.Name == "" {
				continue
			} else if t.earlier[m.ref] == nil && !slices.Contains(staying, m.ref) {
				t.dropped = append(t.dropped, m)
			}
			if t.earlier[m.ref] = append(t.earlier[m.ref], op.marked(m)); i == 0 {
				t.base[m.ref] = m.rendered
			}
		}
	}
	slices.Reverse(t.dropped)
	return t, nil
}

// A Finding is how one object of a release stands to its manifest.
type Finding struct {
	// Name names the object in a message. Unlike Ref, it holds no secret.
	Name string
	Ref  object.Ref
	// Declared is the object in the manifest. Live is nil if it does not exist.
	Declared, Live doc.Object
	Kind           plan.Kind
	// Plan has the changes that the server has confirmed or, if Err is set, those that it probably would.
	Plan plan.UpgradePlan
	// Missing says that an object which the release has made is gone, or is going.
	Missing bool
	// MovedTo, if set, says who has the object now.
	MovedTo string
	// Secrets lists the positions of the values in Declared that depend on a secret.
	Secrets []doc.Path
	Err     error

	member
	// was is the object as the last good revision rendered it, or nil.
	was       doc.Object
	isCreated bool
	answer    doc.Object
	// refusal is the server's objection to a dry run, if the object was compared all the same.
	refusal error
}

// job returns the means to write one object.
func (op *operation) job(m member, writer apply.Writer) apply.Job {
	// A release's timeout is for its waits. A write that fails is tried for no longer than that, within these bounds.
	const shortest, longest = 10 * time.Second, 90 * time.Second
	return apply.Job{
		Cluster: op.Cluster, Report: about{op.Report, m.ref}, Scope: plan.InRelease(op.ID()), Writer: writer, Manager: op.manager,
		Timeout: min(max(op.Options.timeout(), shortest), longest), ConfirmAbsence: func(context.Context) error { return nil },
	}
}

// upgradeInput returns what the object's plan needs, except for what the cluster says of its kind.
func (op *operation) upgradeInput(t transition, f found) plan.UpgradeInput {
	options, _ := op.Settings.Ownership.Annotated(f.rendered) // an annotation that is not understood has never stopped an upgrade
	in := plan.UpgradeInput{Now: op.marked(f.member), Earlier: t.earlier[f.ref], Live: f.live, Options: options, Replace: op.replaces}
	if op.mayKeepDrift(f.ref) && !op.Settings.MendDrift {
		in.Keeps = plan.KeepRivals
	}
	return in
}

// mayKeepDrift reports whether Helm 3 would leave an object's drift. Its upgrade never undoes that of a custom resource, and operators rely on that.
func (op *operation) mayKeepDrift(ref object.Ref) bool {
	return !kinds.BuiltIn(ref.Group) && !op.mends && !op.replaces
}

// converge brings one object to the manifest, or with a DryRun writer asks the server what that would give.
func (op *operation) converge(ctx context.Context, t transition, f found, writer apply.Writer) Finding {
	in := op.upgradeInput(t, f)
	admit := func(in *plan.UpgradeInput) error {
		in.Patches = op.PatchesOf(ctx, in.Live)
		isHooks := isHook(in.Live) && plan.ReleaseOf(in.Live) == ""
		if !op.hasWritten(t, f.ref, in.Live) {
			in.Earlier = nil
		}
		if op.isCarriedOver(t, f.ref, in.Live) || op.taken[f.ref] || isHooks {
			return nil
		}
		_, err := op.toTakeOver([]found{{live: in.Live}})
		return err
	}
	job := op.job(f.member, writer)
	ctx = namingUnknownFields(ctx, f.ref)
	out, err := job.Upgrade(ctx, in, admit)
	// A refusal to undo what Helm 3 would have left must not stop an upgrade.
	isRefused := cluster.FaultOf(err).BadContent() || cluster.FaultOf(err) == cluster.Rejected
	if isRefused && op.mayKeepDrift(f.ref) && slices.ContainsFunc(out.Plan.Changes, func(c plan.FieldChange) bool { return c.Drift }) {
		in.Keeps = plan.KeepAll
		if second, secondErr := job.Upgrade(ctx, in, admit); secondErr == nil {
			job.Report.Warn("what others have changed in it stays, because the server refuses the chart's values: " + err.Error())
			out, err = second, nil
		}
	}
	if debuglog.On() {
		debuglog.Printf("plan for a %s of release %s: %d changes, %d yields, created: %t", f.ref.Kind, op.ID(), len(out.Plan.Changes), len(out.Plan.Yields), out.Created)
	}
	finding := Finding{
		Ref: f.ref, Declared: in.Now, Live: out.Live, Kind: out.Kind, Plan: out.Plan, Err: err,
		member: f.member, was: t.base[f.ref], isCreated: out.Created, answer: out.Answer,
	}
	finding.Missing = finding.was != nil && out.Live == nil && !mayExpire(f.rendered) && len(op.attempts) == 0
	return finding
}

// namingUnknownFields adds the object's name to the server's warning of an unknown field. Its other warnings are mostly about a whole kind.
func namingUnknownFields(ctx context.Context, ref object.Ref) context.Context {
	return cluster.WithWarnings(ctx, func(text string) {
		if strings.HasPrefix(text, "unknown field") {
			text = ref.String() + ": " + text
		}
		cluster.Warn(ctx, text)
	})
}

// mayExpire reports whether the object is a Job that the cluster deletes some time after it has finished.
func mayExpire(obj doc.Object) bool {
	return object.RefOf(obj).GroupKind == kinds.Job && doc.At(obj, "spec", "ttlSecondsAfterFinished") != nil
}

func isHook(obj doc.Object) bool { return object.Annotation(obj, render.HookAnnotation) != "" }

// carryOut writes the target's objects, and then deletes the dropped ones. It returns a finding for each object that it has come to.
func (op *operation) carryOut(ctx context.Context, t transition) ([]Finding, error) {
	// A new object is not read first: its create finds one that is in the way.
	objects := op.readSome(ctx, t.target, func(m member) bool { return t.earlier[m.ref] != nil || op.taken[m.ref] })
	for _, f := range objects {
		if f.err != nil {
			return nil, fmt.Errorf("%s could not be read: %w", f.ref, f.err)
		}
	}
	findings := make([]Finding, len(objects))
	err := kindByKind(objects, func(i int, f found) error {
		if findings[i] = op.converge(ctx, t, f, apply.ClientSide{}); findings[i].Err != nil {
			return fmt.Errorf("%s: %w", f.ref, findings[i].Err)
		}
		return nil
	})
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Declared == nil })
	op.reportWrites(findings)
	if err != nil {
		return findings, err
	}
	return findings, op.deleteDropped(ctx, t, findings)
}

// readSome is readEach for the chosen objects. The others are taken not to exist.
func (op *operation) readSome(ctx context.Context, members []member, chosen func(member) bool) []found {
	read := op.readEach(ctx, slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !chosen(m) }))
	all := make([]found, len(members))
	for i, m := range members {
		if all[i].member = m; chosen(m) {
			all[i], read = read[0], read[1:]
		}
	}
	return all
}

// reportWrites names what a write has overwritten, and what it has left to controllers. The preview may have been skipped.
func (op *operation) reportWrites(findings []Finding) {
	notable := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Err != nil || !f.overwrites() && len(f.Plan.Yields) == 0 })
	if len(notable) > 0 {
		op.reportOthers(op.sides().mask(notable))
	}
}

func (f Finding) overwrites() bool {
	return f.Missing || slices.ContainsFunc(f.Plan.Changes, func(c plan.FieldChange) bool { return c.Overwrites })
}
