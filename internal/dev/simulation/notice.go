package simulation

import (
	"fmt"
	"slices"
	"strings"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"tenon/internal/dev/engine"
	"tenon/internal/doc"
)

// judgeNotice checks that the user was told of a change: by the preview, or by the run itself if there was none.
func (j *oracle) judgeNotice(o *outcome, s *step, before *object, path, now string) {
	change := fmt.Sprintf("%s of %s changed %s of %s from %s to %s", s.Op, s.resource.name, path, before, show(before.fields[path]), show(now))
	shown := s
	if !o.skipPreview {
		i := slices.IndexFunc(o.preview, func(p *step) bool { return p.URN == s.URN && p.Op == s.Op })
		if i < 0 {
			j.fail(changesShown, "%s, and the preview had no such step", change)
		}
		shown = o.preview[i]
	}
	switch {
	case showsInDiff(shown, path):
	case shown != s && !warnsOf(shown, before, path, now):
		j.fail(changesShown, "%s, and the preview has neither a diff nor a warning with the path, both values and the manager", change)
	case s.Err == nil && !showsInDiff(s, path) && !warnsOf(s, before, path, now):
		j.fail(changesShown, "%s, and has neither a diff nor a warning with the path, both values and the manager", change)
	}
}

// showsInDiff reports whether the engine would print a field as changed. Under each path of
// a detailed diff, it prints only what differs between the old value and the new inputs.
func showsInDiff(s *step, path string) bool {
	news := plain(s.Inputs)
	if s.Op.Creates() {
		return flatten(news)[path] != ""
	}
	_, editable := s.resource.kind.field(path)
	for at, change := range s.Diff.GetDetailedDiff() {
		olds := plain(s.Old.Outputs)
		if change.GetInputDiff() {
			olds = plain(s.Old.Inputs)
		}
		covered := within(path, keyedPath(at, olds)) || within(path, keyedPath(at, news)) || within(keyedPath(at, news), path)
		// A field that nobody edits is a default, which comes and goes with its list item.
		if covered && (!editable || flatten(olds)[path] != flatten(news)[path]) {
			return true
		}
	}
	return false
}

// keyedPath turns a diff's path, which has indexes, into one with keys. It returns "" if the object has no such item.
func keyedPath(at string, v any) string {
	steps, err := pulumi.ParsePropertyPath(at)
	if err != nil {
		return ""
	}
	path := ""
	for _, step := range steps {
		switch step := step.(type) {
		case string:
			path, v = path+"."+step, doc.At(v, step)
		case int:
			if step >= len(doc.List(v)) {
				return ""
			}
			if v = doc.List(v)[step]; doc.Map(v) != nil {
				path = itemPath(path, v)
			}
		}
	}
	return strings.TrimPrefix(path, ".")
}

// warnsOf reports whether a step has a warning with a field's path, both its values and the manager that had set it.
func warnsOf(s *step, before *object, path, now string) bool {
	e, editable := s.resource.kind.field(path)
	if item := strings.LastIndex(path, "]"); !editable && item >= 0 {
		return slices.ContainsFunc(s.messages, func(m engine.Message) bool { return m.Warning && strings.Contains(m.Text, path[:item+1]) })
	}
	was, manager := before.fields[path], before.holder(path)
	if was == "" || manager == secretSync || manager == unrecorded {
		manager = "" // the server has no record of it
	}
	// A list that holds a secret is secret as a whole in the state.
	maskable := e.secret || before.kind == deployment && !s.resource.patch && strings.Contains(path, "containers[")
	return slices.ContainsFunc(s.messages, func(m engine.Message) bool {
		has := func(value string) bool { return strings.Contains(m.Text, strings.Trim(value, `"`)) }
		return m.Warning && has(path) && has(manager) && (has(was) && has(now) || maskable && has("[secret]"))
	})
}
