package awsnative

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// A nameRecord is what only Check can know about a name, since a chosen one may look like an automatic one.
type nameRecord struct {
	// renewed is set if the program gives no name, and a replacement would get another.
	renewed bool
	// drawn is set if the name was made up in this run.
	drawn bool
	// random is set if the name was drawn in this run, with enough digits that nothing else has it.
	random bool
}

// nameRecords holds them by URN. The engine checks a resource before it diffs or creates it.
type nameRecords struct{ records sync.Map }

func (n *nameRecords) set(resource urn.URN, record nameRecord) { n.records.Store(resource, record) }

func (n *nameRecords) get(resource urn.URN) nameRecord {
	stored, _ := n.records.Load(resource)
	record, _ := stored.(nameRecord)
	return record
}

// name returns the name for a resource whose program gives none, or nil if it is to have none.
func (c *call) name(rule schema.NameRule, model doc.Object, req *pulumirpc.CheckRequest) (any, error) {
	old := c.kind.declared(c.oldInputs.Object)[rule.Property]
	// A resource that exists without a name is not given one, since that could replace it.
	if old != nil || len(c.oldInputs.Object) > 0 && !slices.Contains(c.kind.schema().Required, rule.Property) {
		next, _ := c.newName(rule, model, req)
		c.names.set(c.urn, nameRecord{renewed: req.GetAutonaming() == nil || next != old})
		return old, nil
	}
	name, err := c.newName(rule, model, req)
	c.names.set(c.urn, nameRecord{drawn: name != nil, random: req.GetAutonaming() == nil && endsInDigits.MatchString(doc.String(name))})
	return name, err
}

// useEarlierName takes the value of nameKey, and puts the resource's real name in the call's inputs.
func (c *call) useEarlierName(names []any) {
	if len(names) != 2 {
		return
	}
	rename := func(v any) any {
		if v, isText := v.(string); isText && v == names[0] {
			return names[1]
		}
		return v
	}
	c.earlierName = names
	c.news.Object, c.oldInputs.Object = doc.Rewrite(c.news.Object, rename), doc.Rewrite(c.oldInputs.Object, rename)
}

// endsInDigits matches a name that had room for all of its random digits.
var endsInDigits = regexp.MustCompile(`[-_][0-9a-f]{7,}($|\.|--)`)

func (c *call) newName(rule schema.NameRule, model doc.Object, req *pulumirpc.CheckRequest) (any, error) {
	suffix := ""
	if facts := c.kind.schema().Facts; facts.SuffixIf == "" || model[facts.SuffixIf] == true {
		suffix = os.Expand(facts.NameSuffix, func(property string) string { return doc.String(model, property) })
	}
	options := req.GetAutonaming()
	switch {
	case options == nil:
		settings := namingSettings{}
		if c.settings.autoNaming != nil {
			settings = *c.settings.autoNaming
		}
		for _, prefix := range rule.Spellings(c.urn.Name() + "-") {
			if name, err := randomName(prefix, suffix, rule, settings, req.GetRandomSeed()); err == nil && rule.Allows(name) {
				return name, nil
			}
		}
		return randomName(c.urn.Name()+"-", suffix, rule, settings, req.GetRandomSeed())
	case c.settings.autoNaming != nil:
		return nil, errors.New("both pulumi:autonaming and the provider's autoNaming are set: remove one")
	case options.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_DISABLE:
		return nil, nil
	case options.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_ENFORCE:
		return options.GetProposedName(), nil
	}
	name := options.GetProposedName() + suffix
	if len(name) < rule.MinLength || rule.MaxLength > 0 && len(name) > rule.MaxLength {
		return nil, fmt.Errorf("the proposed name %q is outside the limits of %d to %d characters", name, rule.MinLength, rule.MaxLength)
	}
	return name, nil
}

func randomName(prefix, suffix string, rule schema.NameRule, settings namingSettings, seed []byte) (string, error) {
	const usualDigits = 7
	fewest := max(settings.RandomSuffixMinLength, 1)
	digits := max(usualDigits, fewest, rule.MinLength-len(prefix)-len(suffix))
	if room := rule.MaxLength - len(prefix) - len(suffix); rule.MaxLength > 0 && room >= fewest {
		digits = min(digits, room)
	} else if keep := rule.MaxLength - len(suffix) - fewest; rule.MaxLength > 0 {
		if !settings.AutoTrim || keep < 1 {
			return "", fmt.Errorf("no automatic name fits in %d characters: set a name, shorten the resource's, or set autoNaming.autoTrim", rule.MaxLength)
		}
		prefix, digits = prefix[:keep/2]+prefix[len(prefix)-(keep-keep/2):], fewest
	}
	name, err := pulumi.NewUniqueName(seed, prefix, digits, 0, nil)
	return name + suffix, err
}
