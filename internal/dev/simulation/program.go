package simulation

import (
	"maps"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// A resource is one declaration in the program. It keeps its identity through
// renames, and through times when the program does not have it.
type resource struct {
	kind  *kind
	patch bool
	// objectName is empty if the provider is to choose it.
	objectName string
	retain     bool
	// editable lists the fields that it may declare. Two Patches of one object share none.
	editable []editable
	// member is set if the object belongs to the history's chart.
	member bool
	// chart is set for a Release, which has no kind and no content of its own.
	chart *chart

	name    string
	aliases []string
	content
}

// content is the part of a declaration that a revert brings back.
type content struct {
	declared bool
	values   fields
	edition  int
	force    bool
	// apart is set while a chart's member is a plain resource.
	apart bool
}

func (c content) clone() content {
	c.values = maps.Clone(c.values)
	return c
}

// fields returns all that the resource declares.
func (r *resource) fields() fields {
	all := maps.Clone(r.values)
	if !r.patch {
		maps.Copy(all, r.kind.base(r.edition))
	}
	return all
}

func (r *resource) address() address { return address{r.kind, r.objectName} }

func (r *resource) typeName() string {
	if r.patch {
		return r.kind.name + "Patch"
	}
	return r.kind.name
}

func (r *resource) token() string {
	if r.chart != nil {
		return releaseToken
	}
	module := r.kind.apiVersion()
	if r.kind.resource.Group == "" {
		module = "core/" + module
	}
	return "kubernetes:" + module + ":" + r.typeName()
}

// replaceable reports whether an immutable field may be edited. The
// replacement of a retained object could never have the same name.
func (r *resource) replaceable() bool {
	return r.kind.immutable && !r.patch && !r.member && (r.objectName == "" || !r.retain)
}

// inputs returns what the program sends to the engine.
func (r *resource) inputs() doc.Object {
	if r.chart != nil {
		return r.chart.inputs()
	}
	plain, secrets := r.fields(), fields{}
	for _, e := range r.editable {
		if e.secret && plain[e.path] != "" {
			secrets[e.path] = plain[e.path]
			if r.kind == secret {
				delete(plain, e.path)
			}
		}
	}
	obj := r.kind.object(r.objectName, plain)
	for path, value := range secrets {
		if r.kind == secret {
			path = strings.Replace(path, "data.", "stringData.", 1)
		}
		put(obj, path, doc.Object{signatureKey: secretSignature, "value": decode(value)})
	}
	annotate := func(when bool, key, value string) {
		if when {
			doc.Set(obj, value, "metadata", "annotations", "pulumi.com/"+key)
		}
	}
	annotate(r.force, "patchForce", "true")
	annotate(slices.Contains([]*kind{deployment, statefulSet, claim, namespace}, r.kind), "skipAwait", "true")
	annotate(!r.patch && r.kind != statefulSet, "deletionPropagationPolicy", "background") // no wait for the garbage collector
	return obj
}

func (r *resource) String() string {
	words := []string{r.typeName(), r.name}
	for _, option := range []struct {
		set  bool
		text string
	}{
		{r.objectName == "", "auto-named"}, {r.objectName != "", "name: " + r.objectName}, {r.retain, "retainOnDelete"}, {r.force, "patchForce"},
	} {
		if option.set {
			words = append(words, "("+option.text+")")
		}
	}
	return strings.Join(append(words, r.values.String()), " ")
}

// A program lists all the resources of a history, declared at the moment or not.
type program []*resource

func (p program) declared() program {
	return slices.DeleteFunc(slices.Clone(p), func(r *resource) bool { return !r.declared })
}

func (p program) version() []content {
	contents := make([]content, len(p))
	for i, r := range p {
		contents[i] = r.clone()
	}
	return contents
}
