package render

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// Secrets tells which parts of a chart's objects depend on its secret values.
//
// A template can encode, hash, indent or cut up a secret, so searching for its text is not enough.
// Instead the chart is rendered again with every secret changed; those are the trials. A value counts as
// public only if each trial has the same value in the same place. So a random value counts as secret
// too, since nothing tells it from a salted hash. The zero value finds nothing.
type Secrets struct {
	// Undecided says that the chart did not render with its secrets changed. All that
	// its templates wrote then counts as secret.
	Undecided bool

	trials []objectSet
	public vocabulary
}

type objectSet map[object.Ref]doc.Object

// setOf takes the objects out of any Lists, and leaves out the documents that are not objects.
func setOf(documents []manifest.Document) objectSet {
	set := objectSet{}
	for _, d := range documents {
		objects, _ := manifest.Flatten([]manifest.Document{d})
		for _, o := range objects {
			set[object.RefOf(o.Object)] = o.Object
		}
	}
	return set
}

// HasSecrets reports whether anything that the chart is rendered with is secret.
func (t Template) HasSecrets() bool { return len(t.SecretValues) > 0 || t.SecretPostRenderer }

// SecretTexts returns the strings and numbers in the secret values.
func (t Template) SecretTexts() []string {
	var texts []string
	for _, path := range t.SecretValues {
		texts = append(texts, textsIn(path.Get(t.Values), false)...)
	}
	return texts
}

// FindSecrets runs the trials for a chart that has rendered the given documents. With no secrets, it renders nothing.
func FindSecrets(ctx context.Context, c fetch.Chart, t Template, documents []manifest.Document) Secrets {
	if !t.HasSecrets() {
		return Secrets{}
	}
	s, own := Secrets{public: vocabularyOf(c, t)}, setOf(documents)
	// A trial's error is never shown, because it could quote a secret that is only slightly changed.
	first, err := Render(ctx, c, t.withSecretsChanged(sameShape, s.public, own))
	if err != nil || t.SecretPostRenderer { // changing a program's arguments could make it do anything
		crds, _ := c.CRDs() // these are not templates
		s.Undecided, s.trials = true, []objectSet{setOf(crds)}
		return s
	}
	s.trials = append(s.trials, setOf(slices.Concat(first.Hooks, first.Objects)))
	// A chart may insist on a secret's length or punctuation. Those then reveal little, so this trial may fail.
	if second, err := Render(ctx, c, t.withSecretsChanged(otherShape, s.public, own)); err == nil {
		s.trials = append(s.trials, setOf(slices.Concat(second.Hooks, second.Objects)))
	}
	return s
}

// AllSecret is for objects whose chart cannot be rendered again.
func AllSecret() Secrets { return Secrets{Undecided: true, trials: []objectSet{nil}} }

// In returns the paths in an object, as it was rendered, that depend on a secret. If a map's keys or
// a list's length do, the path is that of the whole map or list. The object's name is never among them.
func (s Secrets) In(obj doc.Object) []doc.Path {
	var paths []doc.Path
	for _, trial := range s.trials {
		other := trial[object.RefOf(obj)] // if there is none, everything differs
		for key, v := range object.Content(obj) {
			if key != "metadata" {
				paths = append(paths, differences(doc.Keys(key), v, other[key])...)
				continue
			}
			for key, v := range doc.Map(v) {
				paths = append(paths, differences(doc.Keys("metadata", key), v, doc.At(other, "metadata", key))...)
			}
		}
	}
	return outermost(paths)
}

func differences(at doc.Path, actual, other any) []doc.Path {
	var paths []doc.Path
	actualMap, otherMap := doc.Map(actual), doc.Map(other)
	actualList, otherList := doc.List(actual), doc.List(other)
	switch {
	case actualMap != nil && otherMap != nil && maps.EqualFunc(actualMap, otherMap, func(_, _ any) bool { return true }):
		for key, v := range actualMap {
			paths = append(paths, differences(at.Key(key), v, otherMap[key])...)
		}
	case actualList != nil && otherList != nil && len(actualList) == len(otherList):
		for i, v := range actualList {
			paths = append(paths, differences(at.Index(i), v, otherList[i])...)
		}
	case !reflect.DeepEqual(actual, other):
		paths = append(paths, at)
	}
	return paths
}

// outermost sorts paths, and drops each that is the same as another or lies inside it.
func outermost(paths []doc.Path) []doc.Path {
	slices.SortFunc(paths, func(a, b doc.Path) int { return strings.Compare(a.String(), b.String()) })
	var kept []doc.Path
	for _, path := range paths {
		if !slices.ContainsFunc(kept, path.HasPrefix) {
			kept = append(kept, path)
		}
	}
	return kept
}

// InName reports whether an object's name or namespace may depend on a secret: a trial has
// no such object, and the name has a word that is not in the chart or its public values.
func (s Secrets) InName(obj doc.Object) bool {
	return s.Lacks(obj) && !s.public.covers(object.RefOf(obj).ID())
}

// Texts returns what must be masked in a message that may quote the object: all
// of a Secret's data, and the keys, values and names that depend on a secret.
func (s Secrets) Texts(obj doc.Object) []string {
	var texts []string
	for _, path := range s.In(obj) {
		texts = append(texts, textsIn(path.Get(obj), true)...)
	}
	if ref := object.RefOf(obj); s.InName(obj) {
		texts = append(texts, ref.Name, ref.Namespace)
	}
	texts = slices.DeleteFunc(texts, s.public.covers) // a map that is secret as a whole is mostly ordinary words
	for _, path := range object.SecretPaths(obj) {
		texts = append(texts, textsIn(path.Get(obj), false)...)
	}
	return texts
}

// SecretData returns the data of the Secrets among the documents.
func SecretData(documents []manifest.Document) []string {
	var texts []string
	for _, d := range manifest.Items(documents) {
		texts = append(texts, Secrets{}.Texts(d.Object)...)
	}
	return texts
}

var templateLocation = regexp.MustCompile(`^\(?[\w./-]+/templates/[\w./-]+(:\d+)*\)?:?$`)

// MaskError returns an error of Render with each word masked that may depend on a secret. A word is kept
// if a trial fails with that word too. If the trial succeeds, only the chart's own words are kept.
func MaskError(ctx context.Context, c fetch.Chart, t Template, err error) error {
	if err == nil || !t.HasSecrets() || ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return err
	}
	public := vocabularyOf(c, t)
	isPublic := public.covers
	if t.SecretPostRenderer {
		t.PostRenderer = PostRenderer{}
	}
	if _, trialErr := Render(ctx, c, t.withSecretsChanged(sameShape, public, nil)); trialErr != nil {
		shared := strings.Fields(trialErr.Error())
		isPublic = func(word string) bool { return slices.Contains(shared, word) }
	}
	masked := nonSpace.ReplaceAllStringFunc(err.Error(), func(word string) string {
		if isPublic(word) || templateLocation.MatchString(word) {
			return word
		}
		return mask
	})
	return errors.New(masks.ReplaceAllString(masked, mask))
}

const mask = "[secret]"

var (
	nonSpace = regexp.MustCompile(`\S+`)
	masks    = regexp.MustCompile(`\[secret\](\s+\[secret\])+`)
)

// With returns the secrets with one more trial, such as a render with other generated values.
func (s Secrets) With(trial []manifest.Document) Secrets {
	s.trials = append(slices.Clone(s.trials), setOf(trial))
	return s
}

// Lacks reports whether some trial has no such object.
func (s Secrets) Lacks(obj doc.Object) bool {
	return slices.ContainsFunc(s.trials, func(trial objectSet) bool { return trial[object.RefOf(obj)] == nil })
}
