package kubernetes_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/journal"
)

// A history is a random sequence of writes to one PodTemplate, by other managers
// and by us. That kind has keyed lists, atomic values, quantities and defaults,
// and no controller that would write in between.
type history struct {
	*resource
	random *rand.Rand
	patch  bool
	// declared holds the fields of our last program.
	declared fields
}

// TestRandomHistories plays fixed seeds. TENON_TEST_HISTORIES asks for more of them.
func TestRandomHistories(t *testing.T) {
	t.Parallel()
	count, err := strconv.Atoi(os.Getenv("TENON_TEST_HISTORIES"))
	if err != nil {
		count = 12
	}
	for seed := range count {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := history{random: rand.New(rand.NewPCG(uint64(seed), 0)), patch: seed%2 == 1}
			if h.patch {
				h.resource = start(t).resource("v1", "PodTemplatePatch", "t")
				h.live.Create(h.pick("vendor", "kubectl-client-side-apply"), h.program(true))
			} else {
				h.resource = start(t).resource("v1", "PodTemplate", "t")
				program := h.program(true)
				h.up(program)
				h.declared = flatten(Parse(t, program))
			}
			for range 25 {
				[]func(){h.theyApply, h.theyEdit, h.weApply, h.weApply, h.patchAndDelete}[h.random.IntN(5)]()
			}
		})
	}
}

func (h *history) pick(choices ...string) string { return choices[h.random.IntN(len(choices))] }

// program returns some of a few fields, so that writers often meet. A complete one is a valid object by itself.
func (h *history) program(complete bool) string {
	maybe := func(obj doc.Object, key string, values ...any) {
		if h.random.IntN(3) == 0 {
			doc.Set(obj, values[h.random.IntN(len(values))], strings.Fields(key)...)
		}
	}
	items := func(names []string, fill func(item doc.Object)) []any {
		var list []any
		for _, name := range names {
			if name == "main" || h.random.IntN(3) == 0 {
				item := doc.Object{"name": name}
				fill(item)
				list = append(list, item)
			}
		}
		return list
	}
	obj := doc.Object{}
	maybe(obj, "metadata labels a", "1", "2")
	maybe(obj, "metadata labels b", "1", "2")
	maybe(obj, "template spec nodeSelector", doc.Object{"a": "1"}, doc.Object{"a": "1", "b": "2"})
	maybe(obj, "template spec hostPID", true, false)
	maybe(obj, "template spec dnsPolicy", "ClusterFirst", "Default")
	doc.Set(obj, items([]string{"main", "side"}, func(c doc.Object) {
		if maybe(c, "image", "c:1", "c:2"); complete || c["name"] == "side" {
			c["image"] = h.pick("c:1", "c:2")
		}
		maybe(c, "args", []any{"a"}, []any{"a", "b"})
		maybe(c, "resources limits cpu", "1", "1000m", "0.5")
		maybe(c, "securityContext runAsUser", 1, 2)
		maybe(c, "securityContext runAsGroup", 1, 2)
		if env := items([]string{"A", "B", "C"}, func(v doc.Object) { v["value"] = h.pick("1", "2") }); env != nil {
			c["env"] = env
		}
	}), "template", "spec", "containers")
	text, err := json.Marshal(obj)
	Must(h.T, err)
	return string(text)
}

// The others' writes may be invalid, and are then refused: that is part of the history.
func (h *history) theyApply() {
	manager, body := h.pick("alpha", "beta"), h.program(false)
	h.T.Log(manager, "applies", body, h.live.TryApply(manager, body))
}

func (h *history) theyEdit() {
	manager, body := h.pick("operator", "kubectl-edit"), h.program(false)
	h.T.Log(manager, "edits", body, h.live.TryEdit(manager, body))
}

func (h *history) withForce(program string) string {
	obj := Parse(h.T, program)
	doc.Set(obj, "true", "metadata", "annotations", "pulumi.com/patchForce")
	text, err := json.Marshal(obj)
	Must(h.T, err)
	return string(text)
}

func (h *history) weApply() {
	t, program := h.T, h.program(!h.patch)
	if h.random.IntN(2) == 0 {
		program = h.withForce(program)
	}
	if h.id != "" {
		h.refresh()
	}
	before := h.live.Get()
	previewed, previewErr := h.step(program, true)
	Equal(t, "the object after a preview", h.live.Get(), before)
	err := h.tryUp(program)
	t.Log("we apply", program, err)
	Equal(t, "the preview's verdict", fmt.Sprint(previewErr), fmt.Sprint(err))
	if err != nil {
		Equal(t, "the object after a refusal", h.live.Get(), before)
		if !strings.Contains(err.Error(), "image: Required value") { // we dropped a container that another still names
			Mentions(t, err, "To force our value")
			Omits(t, program, "patchForce")
		}
		return
	}

	after, now := flatten(h.live.Get()), flatten(Parse(t, program))
	Equal(t, "the preview", flatten(previewed), after)
	for path, want := range now {
		Equal(t, "declared field "+path, after[path], want)
	}
	for path, value := range flatten(before) {
		_, isDeclared := now[path]
		_, wasDeclared := h.declared[path]
		if !isDeclared && !wasDeclared && !h.inDroppedItem(path, now) {
			Equal(t, "undeclared field "+path, after[path], value)
		}
	}
	h.declared = now

	writes := h.live.Writes()
	h.settled(program)
	h.unready = true // makes the engine call Update
	h.up(program)
	Equal(t, "writes after a second apply", h.live.Writes(), writes)
}

// inDroppedItem reports whether a field lies in a list item that we declared last time and no longer do.
func (h *history) inDroppedItem(path string, now fields) bool {
	for i, c := range path {
		if key := path[:i+1] + ".name"; c == ']' && h.declared[key] != "" && now[key] == "" {
			return true
		}
	}
	return false
}

func (h *history) patchAndDelete() {
	t, program := h.T, h.withForce(h.program(false))
	t.Log("a passing Patch applies", program)
	before := h.live.Get()
	passing := h.patchOf("v1", "PodTemplate", "t", "passing")
	passing.up(program)
	passing.destroy()
	after := h.live.Get()
	Equal(t, "values after patch and delete", flatten(after), flatten(before))
	Equal(t, "owners after patch and delete", ownership(after), ownership(before))
}

// fields maps paths such as .containers[main].image to values. It is written
// apart from package field, so that a fault there cannot hide itself.
type fields map[string]string

func flatten(obj doc.Object) fields {
	out := fields{}
	var walk func(path string, v any)
	walk = func(path string, v any) {
		switch list := doc.List(v); {
		case doc.Map(v) != nil && !strings.HasSuffix(path, ".nodeSelector"):
			for key, child := range doc.Map(v) {
				walk(path+"."+key, child)
			}
		case len(list) > 0 && doc.Map(list[0]) != nil:
			for _, item := range list {
				walk(path+"["+doc.String(item, "name")+"]", item)
			}
		case v == false:
			out[path] = "" // the server does not store it
		case v != nil:
			out[path] = strings.NewReplacer("1000m", "1", "0.5", "500m").Replace(fmt.Sprint(v))
		}
	}
	walk(".labels", doc.At(obj, "metadata", "labels"))
	walk(".annotations", doc.At(journal.Without(obj), "metadata", "annotations"))
	walk("", obj["template"])
	return out
}

// ownership lists who owns which path. It leaves out claims to the maps and
// lists around the values, which the server drops when one becomes empty.
func ownership(obj doc.Object) []string {
	around := []string{"annotations", "env", "labels", "limits", "resources", "securityContext"}
	var lines []string
	var walk func(line string, set doc.Object)
	walk = func(line string, set doc.Object) {
		for key, inner := range set {
			if key == "." {
				walk(line, nil)
			} else {
				walk(line+" "+key, doc.Map(inner))
			}
		}
		if len(set) == 0 && !slices.Contains(around, line[strings.LastIndex(line, ":")+1:]) {
			lines = append(lines, line)
		}
	}
	for _, entry := range doc.List(obj, "metadata", "managedFields") {
		walk(doc.String(entry, "manager")+" "+doc.String(entry, "operation"), doc.Map(entry, "fieldsV1"))
	}
	slices.Sort(lines)
	return lines
}
