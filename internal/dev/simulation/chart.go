package simulation

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const (
	releaseToken = "kubernetes:helm.sh/v3:Release"
	releaseName  = "app"
)

// A chart is the local chart of a history's Release. The history's other resources are its members. Either
// the chart has a template for each that is declared, or the program declares each as a plain resource.
type chart struct {
	folder  string
	members program
	// drift is the setting helmDrift, or "" for the default.
	drift string
	// movable is set if the provider has upsertExistingObjects, so that the members can move.
	movable bool
}

// inventRelease chooses a history's chart. Its members are of different kinds, since Helm writes one kind's objects in no fixed order.
func (h *history) inventRelease() {
	c := &chart{folder: h.t.TempDir(), drift: pick(h, []string{"", "", "mend", "report"}), movable: h.chance(40)}
	apart := c.movable && h.chance(40)
	for i, at := range h.random.Perm(len(chartKinds))[:3] {
		r := &resource{kind: chartKinds[at], name: fmt.Sprint("r", i+1), objectName: fmt.Sprint("fixed-", i+1), editable: chartKinds[at].editable, member: true}
		r.retain, r.apart = !c.movable && (h.chance(15) || r.kind == claim && h.chance(50)), apart
		h.program = append(h.program, r)
	}
	c.members, h.release = h.program, &resource{name: releaseName, chart: c}
	if h.stack.settings["upsertExistingObjects"] = c.movable; c.drift != "" {
		h.stack.settings["helmDrift"] = c.drift
	}
	h.oracle.release = newReleaseOracle(h.oracle, h.release)
	h.tell("helmDrift: %q; upsertExistingObjects: %t; the objects are declared %s", c.drift, c.movable, c.form())
	h.fillIn()
}

func (c *chart) isApart() bool { return c.members[0].apart }

func (c *chart) form() string {
	if c.isApart() {
		return "as plain resources"
	}
	return "in a Release's chart"
}

// move replaces the Release by plain resources, or the other way round.
func (h *history) move() {
	for _, r := range h.program {
		r.apart = !r.apart
	}
	h.tell("the program now declares the objects %s", h.release.chart.form())
}

// declared returns what the program sends to the engine, and writes the chart if that has a Release.
func (h *history) declared() program {
	if h.release == nil || h.release.chart.isApart() {
		return h.program.declared()
	}
	testbed.Must(h.t, h.release.chart.write())
	return program{h.release}
}

// write makes the chart's folder. So adding or dropping a field is an edit to the chart, and changing one is an edit to the values.
func (c *chart) write() error {
	var documents []string
	for _, r := range c.members.declared() {
		documents = append(documents, r.template())
	}
	if err := os.MkdirAll(filepath.Join(c.folder, "templates"), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(c.folder, "Chart.yaml"), []byte("{apiVersion: v2, name: app, version: 1.0.0}"), 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.folder, "templates", "objects.yaml"), []byte(strings.Join(documents, "\n---\n")), 0o600)
}

// valueName names the value from which a member's template takes a field.
func (r *resource) valueName(e editable) string {
	return fmt.Sprint(r.kind.name, slices.Index(r.editable, e))
}

func (r *resource) template() string {
	obj := r.kind.object(r.objectName, r.fields())
	if r.retain {
		doc.Set(obj, "keep", "metadata", "annotations", "helm.sh/resource-policy")
	}
	for _, e := range r.editable {
		if r.values[e.path] == "" {
			continue
		}
		pipeline := ".Values." + r.valueName(e)
		if r.kind == secret && e.secret {
			pipeline += " | b64enc"
		}
		put(obj, e.path, "{{ "+pipeline+" | toJson }}")
	}
	return strings.NewReplacer(`"{{`, " {{", `}}"`, "}} ").Replace(encode(obj))
}

// inputs returns the Release's inputs.
func (c *chart) inputs() doc.Object {
	values := doc.Object{}
	for _, r := range c.members.declared() {
		for _, e := range r.editable {
			switch value := decode(r.values[e.path]); {
			case value != nil && e.secret:
				values[r.valueName(e)] = doc.Object{signatureKey: secretSignature, "value": value}
			case value != nil:
				values[r.valueName(e)] = value
			}
		}
	}
	return doc.Object{"name": releaseName, "chart": c.folder, "skipAwait": true, "values": values}
}

// refuseMember declares a member with the label that the policy refuses. If its object is still to be
// created, the upgrade fails halfway. It returns the way to take the edit back.
func (h *history) refuseMember() (mend func()) {
	r := pick(h, h.program)
	before := r.clone()
	h.declare(r)
	h.set(r, refusedLabel, `"true"`)
	return func() {
		r.content = before
		h.tell("the program takes back that edit of %s", r.name)
	}
}
