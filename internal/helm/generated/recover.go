package generated

import (
	"regexp"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
)

// derived lists the functions whose result depends on an argument in a way that a live value does not show.
var derived = []string{"bcrypt", "htpasswd", "encryptAES", "shuffle"}

// recover adds to found the wanted values that the live objects have, as after an install without kept values, or by Helm.
func (k Keeper) recover(found, wanted Set, out output) error {
	var all []string
	for _, v := range wanted.Values() {
		all = append(all, strings.TrimSpace(v.Text), strings.TrimSpace(v.Key))
	}
	all = slices.DeleteFunc(all, func(value string) bool { return len(value) < shortest })
	read := func(value string) (string, error) {
		for _, t := range out.containing(value) {
			live, err := k.Find(t.holder)
			if err != nil {
				return "", err
			}
			content := doc.String(t.at.Get(live))
			for range t.rounds {
				content = decoded(content)
			}
			if was := counterpart(t.content, content, strings.TrimSpace(value), all); was != "" {
				return strings.Replace(value, strings.TrimSpace(value), was, 1), nil
			}
		}
		return "", nil
	}
	for _, want := range wanted.Values() {
		needsKey := len(out.containing(want.Key)) > 0
		if have, isKept := found[want.CallID]; isKept && needsKey && have.Key == "" {
			delete(found, want.CallID) // a CA that was recovered without its key, which the chart now uses
			continue
		} else if isKept || slices.Contains(derived, want.Function) {
			continue
		}
		v := want
		var err error
		if v.Text, err = read(want.Text); err == nil {
			v.Key, err = read(want.Key)
		}
		if err != nil {
			return err
		}
		if v.Text == "" || needsKey && v.Key == "" || slices.Contains(render.CertificateFunctions, v.Function) && !isLike(v, want) {
			continue
		}
		if v.issuer != "" && !isSignedBy(v.Text, v.issuer) {
			v.Signer = ""
		}
		found[v.CallID] = v
	}
	return nil
}

// counterpart returns what a live text has in the place of a value in a rendered one, or "".
// The texts must be the same apart from the generated values, which are all given.
func counterpart(rendered, live, value string, all []string) string {
	pattern := regexp.QuoteMeta(rendered)
	for _, other := range all {
		shape := `[ -~]+?`
		if isPEM(other) {
			shape = `-----BEGIN [A-Z ]+-----[^-]+-----END [A-Z ]+-----`
		}
		if other == value {
			shape = "(" + shape + ")"
		}
		pattern = strings.ReplaceAll(pattern, regexp.QuoteMeta(other), shape)
	}
	compiled, err := regexp.Compile(`\A` + pattern + `\z`)
	if err != nil {
		return ""
	}
	groups := compiled.FindStringSubmatch(live)
	if len(groups) < 2 || !isPEM(value) && len(groups[1]) != len(value) { // then a person chose it
		return ""
	}
	return groups[1]
}

func isPEM(value string) bool { return strings.HasPrefix(value, "-----BEGIN ") }
