package simulation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/dev/engine"
	"tenon/internal/doc"
)

// A property is one of the things that must hold in every history.
type property string

const (
	declaredHolds  property = "1 (the program's values hold)"
	othersUnharmed property = "2 (what belongs to others is unharmed)"
	sameObjects    property = "3 (the state and the cluster agree)"
	changesShown   property = "4 (the preview named each change)"
	givenBack      property = "5 (a Patch gives back what it took)"
	secretsKept    property = "6 (no secret is shown)"
	claimsKept     property = "7 (no claim is lost)"
)

// An oracle judges a history by the documented rules, from its own ledger.
type oracle struct {
	*ledger
	stack *stack
	// violated reports a broken property, and does not return.
	violated func(p property, text string)

	secrets []secretValue
	// warnings holds all that the providers have warned of.
	warnings []string
	// sent holds, for each resource, the fields of its last successful write and of all attempts since.
	sent map[*resource]fields
	// forgetful holds the Patches whose state may lack a value that they took: a write was stored
	// in a step that then failed, or the Patch was created beside its former self, after a rename.
	forgetful map[*resource]bool
	leftovers []*leftover
	// release judges the real steps in a history that has a Release.
	release *releaseOracle
}

// A leftover is the stored write of a create that the state never learnt of.
type leftover struct {
	resource *resource
	urn      string
	object   *object
	// abandoned is set once the engine has stopped asking for that create. Only doctor can find it then.
	abandoned bool
}

func (j *oracle) fail(p property, format string, args ...any) {
	j.violated(p, fmt.Sprintf(format, args...))
}

func show(value string) string { return cmp.Or(value, "(absent)") }

// beginRun is told of each real run before its first step.
func (j *oracle) beginRun(o *outcome) {
	for _, l := range j.leftovers {
		if o.declared != nil && !slices.ContainsFunc(o.declared, func(r *resource) bool { return j.stack.urnOf(r) == l.urn }) {
			l.abandoned = true
		}
	}
}

// judgeEnd checks what the provider has done after a run's last step. It may only mark objects as stored.
func (j *oracle) judgeEnd(o *outcome, messages []engine.Message, preview bool) {
	j.judgeMessages(messages)
	for _, path := range o.written {
		if preview {
			j.fail(changesShown, "the end of a preview wrote to %s", path)
		} else if isRecord(path) {
			continue
		}
		a := j.addressOf(path)
		if known := j.objects[a]; known != nil {
			before := *known
			if now := j.note(a, j.read(a)); now != known || wasWritten(&before, now) {
				j.fail(changesShown, "the end of the run changed %s", a)
			}
		}
	}
	for _, s := range o.real {
		if s.Op.Creates() && s.Stored != nil && !o.isCut() && !o.lasting && j.release == nil {
			if made := j.objects[addressOf(s.Stored)]; made != nil {
				if made.finished = true; doc.At(made.live, "metadata", "labels", unfinishedLabel) != nil {
					j.fail(declaredHolds, "the run has ended in order, and %s still has the label %s", made, unfinishedLabel)
				}
			}
		}
	}
}

// judgeStep reads again what a step has written to, and checks what it did.
func (j *oracle) judgeStep(o *outcome, s *step, preview bool) {
	j.judgeSecrets(s)
	if isConflict(s.Err) {
		j.judgeConflict(s)
	}
	if len(o.written) > 0 && (preview || s.Op == engine.OpRefresh || s.Op == engine.OpSame || s.Op == engine.OpPlan) {
		j.fail(changesShown, "a step that should only read wrote to %s", o.written[0])
	}
	if preview {
		return
	} else if j.release != nil {
		j.release.judgeStep(o, s)
		return
	}
	if s.Op == engine.OpCreate {
		j.allowResumption(s)
	}
	for _, path := range slices.Compact(o.written) {
		if a := j.addressOf(path); !isSetsClaim(a.kind, a.name) {
			j.judgeWrite(o, s, a)
		}
	}
	if len(o.written) > 0 {
		j.judgeClaims(o, s)
	}
	switch {
	case s.Op.Creates():
		j.judgeCreate(o, s)
	case s.Err == nil && s.Stored == nil:
		j.judgeDeparture(s)
	}

	if r := s.resource; s.Op.Creates() || s.Op == engine.OpUpdate {
		if s.Err == nil || j.sent[r] == nil {
			j.sent[r] = fields{}
		}
		maps.Copy(j.sent[r], r.fields())
	}
	for _, l := range j.leftovers {
		if l.urn == s.URN && (s.Op == engine.OpSame || s.Op == engine.OpUpdate) { // the edit that called for a replacement was reverted
			l.abandoned = true
		}
	}
}

// mayResume reports whether a resource's create may go on with an object that the same resource has made. The provider
// marks an object as stored only if it is auto-named or holds data, and only if the run ends in order.
func (o *object) mayResume(r *resource) bool {
	return o.maker == r && (!o.finished || r.objectName != "" && !r.kind.holdsData)
}

// allowResumption lets a resource that is declared anew go on with an object that it had retained.
func (j *oracle) allowResumption(s *step) {
	if o := j.objects[address{s.resource.kind, doc.String(plain(s.Inputs), "metadata", "name")}]; o != nil && o.mayResume(s.resource) && s.Stored != nil {
		o.retained = false
	}
}

func (j *oracle) addressOf(path string) address {
	if strings.HasSuffix(path, "/namespaces/"+j.secondNamespace()) {
		return address{namespace, j.secondNamespace()}
	}
	_, rest, _ := strings.Cut(path, "/namespaces/"+j.namespace+"/")
	steps := strings.Split(rest, "/")
	i := slices.IndexFunc(kinds, func(k *kind) bool { return k.resource.Resource == steps[0] })
	if i < 0 || len(steps) < 2 {
		j.fail(othersUnharmed, "the provider wrote to %s, which the program does not have", path)
	}
	return address{kinds[i], steps[1]}
}

// judgeWrite compares an object with how it was before the step.
func (j *oracle) judgeWrite(o *outcome, s *step, a address) {
	known := j.objects[a]
	var before object
	if known != nil {
		before = *known
	}
	now, r := j.note(a, j.read(a)), s.resource
	if known != nil && known != now {
		j.judgeRemoval(o, s, known)
	}
	if now == nil {
		return
	}
	j.judgeAnnotations(now)
	switch {
	case known != now && (r.patch || !s.Op.Creates()):
		j.fail(othersUnharmed, "%s of %s created %s", s.Op, r.name, a)
	case known != now:
		now.maker = r
	case !wasWritten(&before, now):
		return
	case r.patch && a != r.address(), !r.patch && (now.maker != r || now.retained && (!now.mayResume(r) || s.Op != engine.OpCreate)):
		j.fail(othersUnharmed, "%s of %s wrote to %s, which is not its own", s.Op, r.name, a)
	default:
		for _, path := range differences(before.fields, now.fields) {
			j.judgeOverwrite(s, &before, path, now.fields[path])
			if s.Op == engine.OpUpdate || s.Op.Creates() && r.patch {
				j.judgeNotice(o, s, &before, path, now.fields[path])
			}
			if !r.patch || now.theirs[path].inOurItem && now.fields[path] == "" {
				delete(now.theirs, path) // there is nothing to give back
			}
		}
	}
	if s.Err != nil || s.Op == engine.OpCreate && len(j.stack.entriesOf(r)) > 1 {
		j.forgetful[r] = true
	}
	if s.Op.Creates() && s.Stored == nil {
		j.leftovers = append(j.leftovers, &leftover{resource: r, urn: s.URN, object: now})
	}
}

// wasWritten reports whether an object has changed. The flags that the provider may set on the stack's own objects do not count.
func wasWritten(before, now *object) bool {
	essence := func(o *object) string {
		var managers []string
		for _, entry := range doc.List(o.live, "metadata", "managedFields") {
			name := doc.String(entry, "manager")
			switch {
			case doc.String(entry, "subresource") == "status":
			case o.maker == nil:
				managers = append(managers, encode(entry))
			case name != "tenon-stored" && name != "tenon-wanted":
				managers = append(managers, name)
			}
		}
		return encode([]any{o.fields, doc.At(o.live, "metadata", "annotations"), managers})
	}
	return essence(before) != essence(now)
}

// judgeOverwrite checks that the rules let a step change a field.
func (j *oracle) judgeOverwrite(s *step, before *object, path, now string) {
	r, manager := s.resource, before.holder(path)
	declared := r.fields()[path] != "" && !s.Op.Deletes()
	givesWay, had := manager == person || manager == secretSync, j.sent[r][path] != ""
	if theirs, known := before.theirs[path]; known && s.Err != nil && r.patch && theirs.value == now {
		theirs.halfReturned = true
		before.theirs[path] = theirs
	}
	switch {
	case manager == "", declared && (r.force || manager == unrecorded || before.theirs[path].halfReturned):
	case before.theirs[path].inOurItem && had && !declared && now == "":
	case givesWay && !r.patch && (declared || had):
	case givesWay && r.patch && declared && had:
	default:
		j.fail(othersUnharmed, "%s of %s changed %s of %s from %s, which %s had set, to %s",
			s.Op, r.name, path, before, show(before.fields[path]), manager, show(now))
	}
}

// judgeRemoval checks that a step was entitled to delete an object.
func (j *oracle) judgeRemoval(o *outcome, s *step, gone *object) {
	r := s.resource
	switch {
	case gone.maker != r || gone.retained:
		j.fail(gone.lossOr(othersUnharmed), "%s of %s deleted %s, which is not its own", s.Op, r.name, gone)
	case s.Op.Creates() && j.isLeftover(gone):
	case !s.Op.Deletes() || uidOf(s.Old) != gone.uid:
		j.fail(gone.lossOr(sameObjects), "%s of %s deleted %s", s.Op, r.name, gone)
	case s.Op == engine.OpDelete && r.objectName != "" && slices.Contains(o.declared, r):
		j.fail(gone.lossOr(sameObjects), "%s was deleted, though the program still declares it as %s", gone, r.name)
	case slices.ContainsFunc(j.stack.holders(gone.uid), func(e *engine.State) bool { return e != s.Old }):
		j.fail(gone.lossOr(sameObjects), "%s was deleted, though its replacement had taken it up", gone)
	case !o.skipPreview && !slices.ContainsFunc(o.preview, func(p *step) bool { return p.Op.Deletes() && p.Old.ID == s.Old.ID }):
		j.fail(changesShown, "%s was deleted, and the preview did not say so", gone)
	}
}

// lossOr returns the property that a wrong delete of the object breaks.
func (o *object) lossOr(other property) property {
	if o.kind == claim {
		return claimsKept
	}
	return other
}

func (j *oracle) isLeftover(o *object) bool {
	return slices.ContainsFunc(j.leftovers, func(l *leftover) bool { return l.object == o })
}

// isAbandoned reports whether an object is, or holds, what a create wrote before its resource left the program.
func (j *oracle) isAbandoned(o *object) bool {
	return slices.ContainsFunc(j.leftovers, func(l *leftover) bool { return l.object == o && l.abandoned })
}

// judgeCreate checks what a create has put in the state, or what its failure has cost.
func (j *oracle) judgeCreate(o *outcome, s *step) {
	r := s.resource
	if s.Stored == nil {
		deletedFirst := slices.ContainsFunc(o.real, func(d *step) bool { return d.Op == engine.OpDeleteReplaced && d.resource == r && d.Err == nil })
		if deletedFirst && o.struck == "" && j.objects[r.address()] == nil {
			j.fail(sameObjects, "%s was deleted for a replacement that the server then refused", r.address())
		}
		return
	}
	made := j.objects[addressOf(s.Stored)]
	if !r.patch && made != nil && (made.maker != r || made.retained || len(j.stack.holders(made.uid)) > 1 && (r != o.replace || made.finished)) {
		j.fail(sameObjects, "the create of %s took over %s, which was not left by an interrupted create", r.name, made)
	}
	j.leftovers = slices.DeleteFunc(j.leftovers, func(l *leftover) bool {
		resumed := l.object == made && (!r.patch || l.urn == s.URN && !l.abandoned)
		if l.urn == s.URN && !resumed && !l.abandoned && j.objects[l.object.address] == l.object {
			j.fail(sameObjects, "the create of %s did not resume %s, which its interrupted create had left", r.name, l.object)
		}
		return resumed
	})
}

// judgeDeparture checks a resource that a refresh or a delete has taken out of the state.
func (j *oracle) judgeDeparture(s *step) {
	r, o := s.resource, j.objects[addressOf(s.Old)]
	switch {
	case o == nil || o.uid != uidOf(s.Old) || s.Old.PendingReplacement:
	case s.Op == engine.OpDeleteReplaced && len(j.stack.holders(o.uid)) > 0: // its replacement has gone on with the object
	case s.Op.Deletes() && r.retain:
		o.retained = true
	case s.Op == engine.OpRefresh || !r.patch:
		j.fail(sameObjects, "%s of %s took it out of the state, though %s exists", s.Op, r.name, o)
	}
}

func isConflict(err error) bool { return err != nil && strings.Contains(err.Error(), "patchForce") }

// judgeConflict checks that a conflict names a field which somebody else really holds.
func (j *oracle) judgeConflict(s *step) {
	r, o := s.resource, j.objects[s.resource.address()]
	if !r.patch && s.Old != nil {
		o = j.objects[addressOf(s.Old)]
	}
	if o != nil && !r.force && r.chart == nil {
		// A Patch that was renamed with no alias is another resource, and so a rival.
		predecessor := r.patch && (j.isAbandoned(o) || slices.ContainsFunc(j.stack.entriesOf(r), func(e *engine.State) bool { return s.Old == nil || e.URN != s.Old.URN }))
		for path, value := range r.fields() {
			manager := o.holder(path)
			opposed := predecessor || manager != "" && (r.patch || manager != person)
			if opposed && o.fields[path] != value && strings.Contains(s.Err.Error(), path) {
				return
			}
		}
	}
	j.fail(declaredHolds, "%s of %s reports a conflict, but no rival holds the field", s.Op, r.name)
}
