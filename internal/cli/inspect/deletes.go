package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/cascade"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/parallel"
	"tenon/internal/provider/kubernetes/helper"
	single "tenon/internal/provider/kubernetes/object"
	"tenon/internal/provider/kubernetes/release"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// A departure is a stored resource that a preview deletes.
type departure struct {
	Stored
	// isReplaced says that another takes its place, and isFirst that it is deleted before that is created.
	isReplaced, isFirst bool
}

// A Deletes is the outcome of PlanDeletes.
type Deletes struct {
	Plans []change.Plan
	// Early holds the IDs of the objects that are deleted for a replacement, before that is created.
	Early map[string]bool
	// Failures says which deletes could not be planned, and why.
	Failures []Message
}

// PlanDeletes plans the Kubernetes deletes among a preview's steps, which the engine shows to no provider.
// written has the providers' plans for the other steps. It writes nothing.
func PlanDeletes(ctx context.Context, stored []Stored, events Events, written []change.Plan, access Access) (Deletes, error) {
	going, staying := departures(stored, events)
	deletes := Deletes{Early: map[string]bool{}}
	if len(going) == 0 {
		return deletes, nil
	}
	stack, err := Open(withNewSettings(stored, events.Steps), access)
	if err != nil {
		return deletes, err
	}
	defer stack.Close()

	var tasks []*deleteTask
	for _, p := range stack.Providers {
		p.foresee(going, staying, events.Steps, written)
		tasks = append(tasks, p.tasksFor(going, events.Steps)...)
	}
	for i, err := range parallel.Each(tasks, func(_ int, t *deleteTask) error { return t.preview(ctx) }) {
		t := tasks[i]
		if err != nil {
			deletes.Failures = append(deletes.Failures, Message{t.URN, "error", "its delete could not be planned: " + t.member.Redactor.Redact(err.Error())})
		}
		for _, p := range t.plans {
			if t.isFirst && p.Action == change.Delete {
				deletes.Early[p.ID] = true
			}
			if !t.Managed && p.Via == "" {
				p.Via = "an earlier replacement of " + t.URN.Name()
			}
			deletes.Plans = append(deletes.Plans, p)
		}
	}
	if ctx.Err() != nil {
		return deletes, errors.New("interrupted")
	}
	return deletes, nil
}

// departures sorts the stored resources by whether the update deletes their objects.
func departures(stored []Stored, events Events) (going []departure, staying []Stored) {
	steps := map[urn.URN][]Step{}
	for _, s := range events.Steps {
		steps[cmp.Or(s.OldURN, s.URN)] = append(steps[cmp.Or(s.OldURN, s.URN)], s)
	}
	for _, r := range stored {
		own := steps[r.URN]
		deleted := slices.IndexFunc(own, func(s Step) bool { return s.Deletes() && s.OldID == r.ID && !s.Retained })
		replaced := slices.IndexFunc(own, Step.Replaces)
		isRefused := slices.ContainsFunc(events.Messages, func(m Message) bool { return m.URN == r.URN && m.Severity == "error" }) // it is protected
		if deleted < 0 || isRefused || r.Creating {
			staying = append(staying, r)
			continue
		}
		if replaced >= 0 && r.Managed {
			r.URN = own[replaced].URN // an alias may give it another
		}
		going = append(going, departure{r, replaced >= 0 && r.Managed, deleted < replaced && r.Managed})
	}
	return going, staying
}

// withNewSettings gives the stored providers the settings that the program now has, under which the engine runs their deletes.
func withNewSettings(stored []Stored, steps []Step) []Stored {
	stored = slices.Clone(stored)
	for i, r := range stored {
		if r.URN.Type() != "pulumi:providers:kubernetes" {
			continue
		}
		for _, s := range steps {
			if s.URN != r.URN || s.Op != "update" && s.Op != "same" {
				continue
			}
			stored[i].Inputs = doc.Overlay(s.Inputs, nil)
			for key, v := range s.Inputs {
				if doc.HasUnknown(v) || doc.Any(v, func(v any) bool { return strings.Contains(doc.String(v), change.Secret) }) {
					stored[i].Inputs[key] = r.Inputs[key]
				}
			}
		}
	}
	return stored
}

// foresee tells the provider's run what the update will have done by the time of its deletes.
func (p *Provider) foresee(going []departure, staying []Stored, steps []Step, written []change.Plan) {
	outlook := &run.Outlook{Stack: cascade.NewStack(journal.Source{Stack: p.Stack, ProviderID: p.Run.ProviderID}), Adopted: map[string]bool{}}
	isEarly := map[string]bool{}
	for _, r := range staying {
		outlook.Stack.Add(string(r.URN.Type()), r.Outputs, true)
	}
	for _, d := range going {
		isEarly[string(d.URN)] = d.isFirst
		outlook.Stack.Add(string(d.URN.Type()), d.Outputs, false)
	}
	for _, w := range written {
		if w.Action == change.Adopt && !isEarly[w.URN] {
			outlook.Adopted[w.ID] = true
			outlook.Stack.Keep(w.ID)
		}
	}
	isDeclared := map[urn.URN]bool{}
	for _, s := range steps {
		if s.Op == "create" || s.Op == "update" || s.Op == "create-replacement" {
			outlook.Written = append(outlook.Written, s.Inputs)
		}
		if s.Op == "same" || s.Op == "update" {
			isDeclared[cmp.Or(s.OldURN, s.URN)] = true
		}
	}
	for _, m := range p.Members {
		if isDeclared[m.URN] && m.Scope() == plan.Whole {
			p.Run.Record.Declared.Put(m.Ref(), run.Declaration{URN: m.URN})
		}
	}
	p.Run.Outlook = outlook
}

// A deleteTask is the delete of one resource, or of one item of a List.
type deleteTask struct {
	departure
	provider    *Provider
	member      Member
	isRefreshed bool
	plans       []change.Plan
}

func (p *Provider) tasksFor(going []departure, steps []Step) (tasks []*deleteTask) {
	isRefreshed := slices.ContainsFunc(steps, func(s Step) bool { return s.Op == "refresh" })
	for _, d := range going {
		token, err := state.ParseToken(string(d.URN.Type()))
		if err != nil || d.Provider != fmt.Sprintf("%s::%s", p.Run.ProviderURN, p.Run.ProviderID) {
			continue
		}
		alone := Provider{Run: p.Run}
		alone.add(d.Stored, token)
		for _, m := range alone.Members {
			tasks = append(tasks, &deleteTask{departure: d, provider: p, member: m, isRefreshed: isRefreshed})
		}
	}
	return tasks
}

func (t *deleteTask) preview(ctx context.Context) error {
	r, req, engine := t.provider.Run, t.member.Request, &wire.Engine{}
	engine.SendPlansTo(func(p change.Plan) error {
		t.plans = append(t.plans, p)
		return nil
	})
	req.OpenLog(engine)
	switch kind := req.Token.String(); {
	case kind == helper.HooksType && !t.isReplaced:
		helper.NewHooks(r, req).PreviewDelete()
		return nil
	case kind == helper.HooksType, kind == helper.GeneratedType, req.Outputs.Object == nil:
		return nil
	case t.provider.Err != nil:
		return t.provider.Err
	case t.member.IsRelease():
		return release.New(r, req).PreviewDelete(ctx, t.isReplaced)
	}
	if t.isRefreshed { // the resource may then stand for another object of its name
		if out, _ := single.New(r, req).Read(ctx, t.member.Ref().ID()); out.Outputs.Object != nil {
			req.Outputs = out.Outputs
		}
	}
	return single.New(r, req).PreviewDelete(ctx, t.isReplaced)
}
