package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/providers"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/cascade"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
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
	// isSkipped says that the engine calls no provider for it, because its deletedWith resource is deleted too.
	isSkipped bool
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
	stack, err := Open(withNewSettings(stored, events), access)
	if err != nil {
		return deletes, err
	}
	defer stack.Close()

	var mu sync.Mutex
	var tasks []*deleteTask
	for _, p := range stack.Providers {
		p.Run.Outlook = outlookOf(p, going, staying, events.Steps, written)
		p.Run.Engine.SendPlansTo(func(handedBack change.Plan) error { // a Release that stays reports through this one
			mu.Lock()
			defer mu.Unlock()
			deletes.Plans = append(deletes.Plans, handedBack)
			return nil
		})
		if err := p.noteStaying(events.Steps, written); err != nil {
			return deletes, err
		}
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
		isDeclared := slices.ContainsFunc(own, Step.keeps) // this is an old copy, which an interrupted replacement has left
		d := departure{Stored: r, isReplaced: replaced >= 0 || isDeclared, isFirst: deleted < replaced && r.Managed}
		// At an early delete, the engine does not know yet what else will go.
		d.isSkipped = !d.isFirst && slices.ContainsFunc(steps[r.DeletedWith], func(s Step) bool { return s.Op == "delete" })
		going = append(going, d)
	}
	return going, staying
}

// withNewSettings gives the stored providers the settings that the program now has, under which the engine runs their deletes.
func withNewSettings(stored []Stored, events Events) []Stored {
	stored = slices.Clone(stored)
	for i, r := range stored {
		if r.URN.Type() != "pulumi:providers:kubernetes" {
			continue
		}
		inputs, isKept := events.settingsOf(r)
		if !isKept {
			continue
		}
		stored[i].Inputs = doc.Overlay(inputs, nil)
		for key, v := range inputs {
			if doc.HasUnknown(v) || doc.Any(v, func(v any) bool { return strings.Contains(doc.String(v), change.Secret) }) {
				stored[i].Inputs[key] = r.Inputs[key]
			}
		}
	}
	return stored
}

// settingsOf returns the new inputs of a stored provider, if the program still uses it.
func (e Events) settingsOf(provider Stored) (inputs doc.Object, isKept bool) {
	if i := slices.IndexFunc(e.Steps, func(s Step) bool { return s.URN == provider.URN && s.keeps() }); i >= 0 {
		return e.Steps[i].Inputs, true
	}
	// The engine shows no step of a default provider. Its inputs are its version and the stack's configuration.
	inputs = doc.Object{"version": provider.Inputs["version"]}
	for key, v := range e.config {
		if name, isOwn := strings.CutPrefix(key, "kubernetes:"); isOwn {
			inputs[name] = v
		}
	}
	return inputs, providers.IsDefaultProvider(provider.URN) && slices.ContainsFunc(e.Steps, func(s Step) bool {
		return s.providerReference == string(provider.URN)+"::"+provider.ID && !s.Deletes() && s.Op != "refresh"
	})
}

// outlookOf returns what the update will have done by the time of its deletes.
func outlookOf(p *Provider, going []departure, staying []Stored, steps []Step, written []change.Plan) *run.Outlook {
	outlook := &run.Outlook{
		Stack:   cascade.NewStack(journal.Source{Stack: p.Stack, ProviderID: p.Run.ProviderID}),
		Adopted: map[string]bool{}, Leaving: map[string][]plan.Memory{},
	}
	isEarly := map[string]bool{}
	for _, r := range staying {
		outlook.Stack.Add(string(r.URN.Type()), r.Outputs, true)
	}
	for _, d := range going {
		isEarly[string(d.URN)] = d.isFirst
		// A claim whose delete is skipped is still there when the delete guard looks into its Namespace.
		outlook.Stack.Add(string(d.URN.Type()), d.Outputs, d.isSkipped && object.RefOf(d.Outputs).GroupKind == kinds.Claim)
		if uid := object.UID(d.Outputs); uid != "" && !d.isSkipped && strings.HasSuffix(string(d.URN.Type()), "Patch") {
			patch, _ := state.Decode(d.Outputs, d.Inputs) // its own delete reports state that cannot be read
			outlook.Leaving[uid] = append(outlook.Leaving[uid], patch.Memory)
		}
	}
	for _, w := range written {
		if w.Action == change.Adopt && !isEarly[w.URN] {
			outlook.Adopted[w.ID] = true
			outlook.Stack.Keep(w.ID)
		}
	}
	for _, s := range steps {
		if s.Op == "create" || s.Op == "update" || s.Op == "create-replacement" {
			outlook.Written = append(outlook.Written, s.Inputs)
		}
	}
	return outlook
}

// noteStaying records in the provider's run the resources that the program still has, as the engine's calls would.
func (p *Provider) noteStaying(steps []Step, written []change.Plan) error {
	stays, uids := map[urn.URN]urn.URN{}, map[object.Ref]string{}
	for _, s := range steps {
		if s.keeps() {
			stays[cmp.Or(s.OldURN, s.URN)] = s.URN
		}
	}
	isHook := p.stayingHooks(steps, written)
	for _, m := range p.Members {
		if uids[m.Ref()] = object.UID(m.Outputs.Object); isHook[m.Ref().String()] {
			p.Run.Record.Hooks.Add(m.Ref())
		}
	}
	for _, m := range p.Members {
		if stays[m.URN] == "" || m.Scope() != plan.Whole {
			continue
		}
		if p.Run.Record.Declared.Put(m.Ref(), run.Declaration{URN: m.URN}); !m.IsRelease() {
			continue
		}
		// An upgrade reports a plan for the release itself, and one for each object that it keeps.
		own := slices.DeleteFunc(slices.Clone(written), func(w change.Plan) bool { return w.URN != string(stays[m.URN]) })
		isUpgraded := slices.ContainsFunc(own, func(w change.Plan) bool { return w.Via == "" })
		if err := release.New(p.Run, m.Request).NoteStaying(func(ref object.Ref) bool {
			return !isUpgraded || slices.ContainsFunc(own, func(w change.Plan) bool { return w.ID != "" && w.ID == uids[ref] })
		}); err != nil {
			return fmt.Errorf("%s: %w", m.URN, err)
		}
	}
	return nil
}

// stayingHooks returns the names of the hooks that this provider will spare. It knows only those of its own Charts.
func (p *Provider) stayingHooks(steps []Step, written []change.Plan) map[string]bool {
	isOwn, names := map[string]bool{}, map[string]bool{}
	for _, s := range steps {
		if s.Provider == p.Run.ProviderURN.Name() {
			isOwn[string(s.Parent)] = true
		}
	}
	for _, w := range written {
		if w.Via == run.ViaStayingHook && isOwn[w.URN] {
			names[w.Object] = true
		}
	}
	return names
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
		if t.isSkipped { // the object goes with the other resource, so no provider can refuse
			p.Notes = slices.DeleteFunc(p.Notes, func(n change.Note) bool { return n.Topic == change.Refusal })
		}
		t.plans = append(t.plans, p)
		return nil
	})
	req.OpenLog(engine)
	switch kind := req.Token.String(); {
	case t.isSkipped && t.member.Scope() == plan.Patch:
		forgotten := change.Plan{URN: string(t.URN), Action: change.Forget}
		forgotten.Note(change.Info, "its fields are not withdrawn, because of deletedWith")
		t.plans = append(t.plans, forgotten)
		return nil
	case kind == helper.HooksType && !t.isReplaced:
		return helper.NewHooks(r, req).PreviewDelete(ctx)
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
