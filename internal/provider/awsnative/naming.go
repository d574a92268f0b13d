package awsnative

import (
	"errors"
	"fmt"
	"strings"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// name returns the name for a resource whose program gives none, or nil if it is to have none.
func (c *call) name(rule schema.NameRule, model doc.Object, req *pulumirpc.CheckRequest) (any, error) {
	if old := c.kind.declared(c.oldInputs.Object)[rule.Property]; old != nil {
		return old, nil
	}
	suffix := ""
	if c.typeName == "AWS::SQS::Queue" && model["FifoQueue"] == true { // no schema tells of this rule
		suffix = ".fifo"
	}
	options := req.GetAutonaming()
	switch {
	case options == nil:
		settings := namingSettings{}
		if c.settings.autoNaming != nil {
			settings = *c.settings.autoNaming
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

// looksGenerated reports whether a name is one that randomName could give the resource.
func looksGenerated(name, resourceName string) bool {
	digits, found := strings.CutPrefix(strings.TrimSuffix(name, ".fifo"), resourceName+"-")
	return found && len(digits) >= 7 && strings.Trim(digits, "0123456789abcdef") == ""
}
