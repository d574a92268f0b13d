package simulation

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/dev/engine"
	"tenon/internal/dev/testbed"
)

// recordPrefix starts the name of each Secret in which Helm records a revision.
const recordPrefix = "sh.helm.release."

// isRecord reports whether a write's path is that of such a Secret. Helm posts protobuf, so the proxy sees no name for a new one.
func isRecord(path string) bool {
	return strings.Contains(path, "/secrets/"+recordPrefix) || strings.HasSuffix(path, "/secrets/")
}

// A releaseOracle judges the steps of a history that has a Release, by the rules of docs/helm.md.
type releaseOracle struct {
	*oracle
	*chart
	resource *resource

	// tried holds, for each member, its fields in the last successful write and in each attempt since. They are nil where it was not declared.
	tried map[*resource][]fields
	// ever holds the paths that each member has declared.
	ever map[*resource]fields
	// inherited holds the paths that a member had declared before a move, which the new owner need not remove.
	inherited map[*resource]fields
	// wasApart is the form that was last deployed, and moved is set once that has changed.
	wasApart, moved bool
	// unstored holds the resources whose create has written something, and has not reached the state.
	unstored map[*resource]bool
	// orphaned is set once such a resource has left the program. Nothing is then asked to delete what it wrote.
	orphaned bool
	// lastReport is what the Release's last refresh logged.
	lastReport string
}

func newReleaseOracle(j *oracle, r *resource) *releaseOracle {
	return &releaseOracle{
		oracle: j, chart: r.chart, resource: r, wasApart: r.chart.isApart(),
		tried: map[*resource][]fields{}, ever: map[*resource]fields{}, inherited: map[*resource]fields{}, unstored: map[*resource]bool{},
	}
}

// wanted returns the fields that a command declares for a member, or nil.
func wanted(o *outcome, r *resource) fields {
	if o.verb != verbUp || !r.declared {
		return nil
	}
	return r.fields()
}

// judgeStep checks what a step of a real run has done.
func (j *releaseOracle) judgeStep(o *outcome, s *step) {
	for r := range j.unstored {
		j.orphaned = j.orphaned || o.declared != nil && !slices.Contains(o.declared, r)
	}
	isRelease, writes := s.resource == j.resource, s.Op.Creates() || s.Op == engine.OpUpdate
	members := j.members
	if !isRelease {
		members = program{s.resource}
	}
	if (writes || s.Op == engine.OpSame) && j.wasApart == isRelease {
		j.wasApart, j.moved = !isRelease, true
		for r, paths := range j.ever {
			j.inherited[r] = maps.Clone(paths)
		}
	}
	for _, written := range o.written {
		mayWriteRecord := isRelease || s.Op.Creates() && s.Err != nil // a failed create flags the release that has its object
		if (!isRecord(written) || !mayWriteRecord) && !slices.ContainsFunc(members, func(r *resource) bool { return r.objectName == path.Base(written) }) {
			j.fail(othersUnharmed, "%s of %s wrote to %s, which is not its own", s.Op, s.resource.name, written)
		}
	}
	for _, r := range members {
		if slices.ContainsFunc(o.written, func(written string) bool { return path.Base(written) == r.objectName }) {
			j.judgeWrite(o, s, r)
		}
		if writes {
			j.noteAttempt(o, s, r)
		}
	}
	if s.Op.Creates() && s.Stored == nil && len(o.written) > 0 {
		j.unstored[s.resource] = true
	} else if s.Op.Creates() && s.Stored != nil {
		delete(j.unstored, s.resource)
	}
	if !isRelease {
		if r := s.resource; s.Op == engine.OpDelete && s.Err == nil && !r.apart && o.refresh && len(j.stack.entriesOf(j.resource)) > 0 {
			j.judgeMember(r, wanted(o, r), j.lastReport) // it has gone back to the Release
		}
		return
	}
	switch {
	case s.Err != nil:
	case s.Stored == nil:
		j.judgeDeparture(o, s)
	case s.Op == engine.OpRefresh:
		j.lastReport = s.logged()
	case s.Op == engine.OpSame && o.refresh:
		j.judgeUnchanged(o)
	}
}

// noteAttempt records what a create or an update has tried to write. If a Release's has succeeded, it checks that first.
func (j *releaseOracle) noteAttempt(o *outcome, s *step, r *resource) {
	now := wanted(o, r)
	if j.ever[r] == nil {
		j.ever[r] = fields{}
	}
	maps.Copy(j.ever[r], now)
	if s.Err == nil {
		switch {
		case s.resource != j.resource:
		case s.Op == engine.OpUpdate && !slices.ContainsFunc(o.written, isRecord): // with no new revision, it only restores drift
			j.judgeMember(r, now, j.lastReport)
		default:
			j.judgeMember(r, now, "")
		}
		if len(j.stack.entriesOf(j.resource)) == 0 || len(j.stack.entriesOf(r)) == 0 { // otherwise the old owner has yet to let go
			j.tried[r] = nil
		}
	}
	j.tried[r] = append(j.tried[r], now)
}

// judgeWrite compares a member's object with how it was before the step.
func (j *releaseOracle) judgeWrite(o *outcome, s *step, r *resource) {
	known, declared := j.objects[r.address()], wanted(o, r)
	var before object
	if known != nil {
		before = *known
	}
	now, did := j.note(r.address(), j.read(r.address())), fmt.Sprintf("%s of %s", s.Op, s.resource.name)
	if known != nil && known.maker == nil && (known != now || wasWritten(&before, now)) {
		j.fail(othersUnharmed, "%s wrote to %s, which is a stranger's", did, known)
	}
	if known != nil && known != now {
		switch {
		case r.retain:
			j.fail(known.lossOr(othersUnharmed), "%s deleted %s, which the chart says to keep", did, known)
		case declared != nil && s.Op != engine.OpDeleteReplaced:
			j.fail(known.lossOr(sameObjects), "%s deleted %s, though the program still declares it", did, known)
		case s.Op == engine.OpUpdate && !previewSays(o, s, "- "+known.String()):
			j.fail(changesShown, "%s deleted %s, and the preview did not say so", did, known)
		}
	}
	if now == nil {
		return
	}
	j.judgeAnnotations(now)
	if known != now {
		if now.maker = r; declared == nil {
			j.fail(sameObjects, "%s created %s, which the program does not declare", did, now)
		} else if s.Op == engine.OpUpdate && !previewSays(o, s, now.String()) {
			j.fail(changesShown, "%s created %s, and the preview did not say so", did, now)
		}
		return
	}
	for _, path := range differences(before.fields, now.fields) {
		change := fmt.Sprintf("%s changed %s of %s from %s to %s", did, path, now, show(before.fields[path]), show(now.fields[path]))
		manager := before.holder(path)
		if problem := j.objectTo(r, declared, &before, path, now.fields[path]); problem != "" {
			j.fail(othersUnharmed, "%s, %s", change, problem)
		}
		if s.resource == j.resource && (s.Op == engine.OpUpdate || manager != "") && !previewNames(o, s, &before, path) {
			j.fail(changesShown, "%s, and the preview did not name the field", change)
		}
		delete(now.theirs, path)
	}
}

// objectTo says why a field may not have been changed to a value, or returns "".
func (j *releaseOracle) objectTo(r *resource, declared fields, before *object, path, value string) string {
	manager := before.holder(path)
	_, editable := r.kind.field(path)
	switch {
	case editable && value != declared[path]:
		return "and the program says " + show(declared[path])
	case manager == "", r.apart && r.force && declared[path] != "":
	case manager == autoscaler && (declared[path] == "" || !slices.ContainsFunc(j.tried[r], func(f fields) bool { return f[path] != declared[path] })):
		return "though the autoscaler had set it and the program has not changed it"
	case editable && declared[path] == "" && !before.theirs[path].inOurItem && !slices.ContainsFunc(j.tried[r], func(f fields) bool { return f[path] != "" }):
		return "though " + manager + " had set it and the program has not dropped it"
	}
	return ""
}

// previewOf returns what the preview of a step has logged. It reports false if there was none, or it has warned that it is incomplete.
func previewOf(o *outcome, s *step) (string, bool) {
	i := slices.IndexFunc(o.preview, func(p *step) bool { return p.URN == s.URN && p.Op == s.Op })
	if i < 0 {
		return "", !o.skipPreview && o.struck == ""
	}
	text := o.preview[i].logged()
	return text, !strings.Contains(text, "could not be confirmed")
}

func (s *step) logged() string {
	var text strings.Builder
	for _, m := range s.messages {
		text.WriteString(m.Text + "\n")
	}
	return text.String()
}

func previewSays(o *outcome, s *step, words string) bool {
	text, complete := previewOf(o, s)
	return !complete || strings.Contains(text, words)
}

func previewNames(o *outcome, s *step, changed *object, path string) bool {
	text, complete := previewOf(o, s)
	return !complete || namesField(text, changed, path)
}

// namesField reports whether a line of a text names an object, alone or among others, and a field, a part of it or what contains it.
func namesField(text string, o *object, path string) bool {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, o.String()) && !strings.Contains(line, "other objects") {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			if word = strings.TrimSuffix(word, ":"); within(path, word) || within(word, path) {
				return true
			}
		}
	}
	return false
}

// judgeUnchanged checks a Release that shows no diff after a refresh. Only drift that the refresh has reported may remain.
func (j *releaseOracle) judgeUnchanged(o *outcome) {
	reported := ""
	for _, s := range o.real {
		if s.Op == engine.OpRefresh && s.resource == j.resource {
			reported = s.logged()
		}
	}
	if strings.Contains(reported, "drift may go unseen") {
		return
	}
	for _, r := range j.members {
		// An adopted object is judged once its resource is deleted. No call comes for one whose killed create has left the program.
		isOrphan := j.unstored[r] && strings.Contains(reported, r.address().String()+" is not compared")
		if len(j.stack.entriesOf(r)) == 0 && !isOrphan {
			j.judgeMember(r, wanted(o, r), reported)
		}
	}
}

// judgeMember checks that a member's object has the declared fields and no dropped one, or is gone if declared is nil.
// What others have done may remain if it is reported.
func (j *releaseOracle) judgeMember(r *resource, declared fields, reported string) {
	o := j.objects[r.address()]
	switch {
	case declared == nil && o != nil && j.mustGo(r, o):
		j.fail(declaredHolds, "%s is still there, but the program no longer declares it", o)
	case declared != nil && o == nil && (j.drift != "report" || !strings.Contains(reported, r.address().String()+" is missing")):
		j.fail(sameObjects, "the program declares %s, but the cluster lacks it", r.address())
	case declared == nil || o == nil:
		return
	}
	for _, path := range declared.paths() {
		manager := o.holder(path)
		// As under Helm 3, a custom resource keeps what a controller wrote.
		mayStay := manager == autoscaler || manager != "" && manager != person && r.kind == widget && !r.apart
		unchanged := j.moved || r.retain || slices.ContainsFunc(j.tried[r], func(f fields) bool { return f == nil || f[path] == declared[path] })
		excused := mayStay && unchanged || j.onlyReports(manager) && namesField(reported, o, path)
		if o.fields[path] != declared[path] && !excused {
			j.fail(declaredHolds, "%s of %s is %s, but the program says %s", path, o, show(o.fields[path]), declared[path])
		}
	}
	for _, path := range j.ever[r].paths() {
		excused := path == replicas || r.retain || j.inherited[r][path] != "" || j.orphaned
		if declared[path] == "" && o.fields[path] != "" && o.holder(path) == "" && !excused {
			j.fail(declaredHolds, "%s of %s is still %s, but the program no longer declares it", path, o, o.fields[path])
		}
	}
}

// onlyReports reports whether helmDrift leaves a manager's change as it is.
func (c *chart) onlyReports(manager string) bool {
	return manager != "" && (c.drift == "report" || c.drift == "" && manager != person)
}

// mustGo reports whether the Release must delete an object that the program does not declare.
func (j *releaseOracle) mustGo(r *resource, o *object) bool {
	return o.maker != nil && !r.retain && !j.orphaned && len(j.stack.entriesOf(r)) == 0
}

// judgeDeparture checks a Release that a refresh or a delete has taken out of the state.
func (j *releaseOracle) judgeDeparture(o *outcome, s *step) {
	records, err := j.api(secret).List(j.t.Context(), metav1.ListOptions{LabelSelector: "owner=helm,status notin (uninstalled,superseded)"})
	testbed.Must(j.t, err)
	if len(records.Items) > 0 {
		j.fail(sameObjects, "%s took the Release out of the state, though its record %s exists", s.Op, records.Items[0].GetName())
	}
	for _, r := range j.members {
		if left := j.objects[r.address()]; left != nil && j.mustGo(r, left) && !j.unstored[r] && (!r.apart || wanted(o, r) == nil) {
			j.fail(sameObjects, "%s took the Release out of the state, though %s exists", s.Op, left)
		}
	}
}

// concludeRelease ends a history that has a Release with `up --refresh`, a preview and a destroy, and judges each.
func (h *history) concludeRelease() {
	j, last := h.oracle.release, h.convergeRelease()
	for _, r := range h.program {
		if r.apart {
			j.judgeMember(r, wanted(last, r), "")
		}
	}
	h.expectNoChange(command{verb: verbPreview, refresh: true})
	h.destroy()
	for _, r := range h.program {
		o := h.ledger.objects[r.address()]
		if live := h.ledger.read(r.address()); (o == nil) != (live == nil) || o != nil && !maps.Equal(o.fields, flatten(live)) {
			h.t.Fatalf("the simulation has missed a write to %s", r.address())
		}
		j.judgeMember(r, nil, "")
	}
}

// convergeRelease is converge for a history that has a Release. Only a plain resource can meet a conflict.
func (h *history) convergeRelease() *outcome {
	for {
		o := h.pulumi(command{verb: verbUp, refresh: true}, strike{})
		if len(o.failures()) == 0 {
			return o
		}
		s := o.failures()[0]
		obstacle := slices.IndexFunc(h.program, func(r *resource) bool {
			return r.declared && h.ledger.objects[r.address()] != nil && h.objectOf(r) == nil && strings.Contains(s.Err.Error(), r.objectName)
		})
		switch {
		case isConflict(s.Err):
			h.setForce(s.resource, true)
		case obstacle >= 0:
			h.remove(h.ledger.objects[h.program[obstacle].address()])
		default:
			h.oracle.fail(declaredHolds, "`up --refresh` does not recover: %s of %s failed", s.Op, s.resource.name)
		}
	}
}
