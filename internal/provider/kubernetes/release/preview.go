package release

import (
	"context"
	"slices"

	"tenon/internal/change"
	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/object"
	"tenon/internal/kube/report"
	"tenon/internal/kube/state"
	"tenon/internal/memo"
	"tenon/internal/provider/kubernetes/run"
)

// forecast implements helmrelease.Forecast.
type forecast struct {
	Release
	isReplaced bool
}

// forecast returns nil unless `tenon preview` has asked for plans.
func (r Release) forecast() helmrelease.Forecast {
	if !r.req.Preview || !r.req.Log.WantsPlans() {
		return nil
	}
	return forecast{Release: r}
}

func (f forecast) Plan(p change.Plan)             { f.req.Log.Plan(p) }
func (f forecast) WillAdopt(live doc.Object) bool { return f.run.WillAdopt(live) }

func (f forecast) Consequences(ctx context.Context, live doc.Object, staying []object.Ref) []change.Note {
	for _, ref := range staying {
		f.run.Record.Declared.PutFirst(ref, run.Declaration{URN: f.req.URN})
	}
	return f.run.Consequences(ctx, f.req, run.Removal{Live: live, Replaced: f.isReplaced})
}

// PreviewDelete reports what Delete would do, and changes nothing. isReplaced says that another release takes this one's place.
func (r Release) PreviewDelete(ctx context.Context, isReplaced bool) error {
	stored, err := state.DecodeRelease(r.req.Outputs.Object)
	if err != nil {
		return err
	}
	h, last, err := r.findStored(ctx, stored)
	p := change.Plan{Object: "Release " + h.ID(), Action: change.None}
	switch {
	case err != nil || last == nil:
	case last.AdoptedAfter(stored.Status.Revision), r.run.Outlook.Adopted[instanceOf(h, last)]:
	case isNamesake(h, last, stored):
		p.Action = change.Forget
		p.Note(change.Info, namesakeReason+", so that one is not uninstalled")
	default:
		var hooks []string
		p.ID, p.Action, h.Forecast = instanceOf(h, last), change.Delete, forecast{r, isReplaced}
		if hooks, err = h.PreviewUninstall(ctx, last, r.storedChart(ctx, stored)); hooks != nil {
			p.Note(change.Warning, "these delete hooks run", hooks...)
		}
	}
	if err == nil {
		r.req.Log.Plan(p)
	}
	return r.run.AfterDelete(r.req, err)
}

// NoteStaying tells the run of a stored Release that the program still has, so that resources hand its objects back to it.
// keeps says whether it still has an object of its newest revision afterwards.
func (r Release) NoteStaying(keeps func(object.Ref) bool) error {
	in, err := parseRelease(r.req.OldInputs.Object)
	r.req.News = r.req.OldInputs
	var read memo.Memo[struct{}, []object.Ref]
	r.run.Record.Releases.Put(r.req.URN, run.Release{
		Objects: func(ctx context.Context) []object.Ref {
			refs, _ := read.Get(struct{}{}, func() ([]object.Ref, error) { // a release that cannot be read keeps nothing
				h, last, err := r.find(ctx, in, state.Release{})
				if err != nil || !last.Exists() {
					return nil, err
				}
				objects, err := last.Objects()
				return slices.DeleteFunc(h.Refs(objects), func(ref object.Ref) bool { return !keeps(ref) }), err
			})
			return refs
		},
		TakeBack: func(ctx context.Context, declared doc.Object, log report.Reporter) error {
			return r.takeBack(ctx, in, declared, log)
		},
	})
	return err
}

// reportExisting reports a create that has found a release of its name. refusal says why it may not go on with that one, if it may not.
func (r Release) reportExisting(h helmrelease.Release, last *helmrelease.Revision, refusal error) {
	if !r.req.Preview || r.run.Record.Diffed.Has(r.req.URN) {
		return
	}
	p := change.Plan{Object: "Release " + h.ID(), ID: instanceOf(h, last), Action: change.Adopt}
	if refusal != nil {
		p.Action = change.Create
		p.Note(change.Refusal, refusal.Error())
	}
	r.req.Log.Plan(p)
}
