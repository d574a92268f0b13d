package awsnative

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// inputsKey holds, as one secret among the outputs, the inputs as they were last
// sent, with any drift since. The official provider needs it in just that form.
const inputsKey = "__inputs"

// A call is one of the engine's requests about one resource, decoded.
type call struct {
	*Provider
	urn urn.URN
	id  string
	// news are the program's inputs; oldInputs and outputs are what the engine has stored.
	news, oldInputs, outputs wire.Document

	typeName    string
	isExtension bool
	// kind is set by load.
	kind kind
	// described records that the kind has its schema from AWS.
	described bool

	redactor wire.Redactor
	log      *wire.Log
}

// A kind relates a resource's inputs and outputs to Cloud Control's model.
type kind interface {
	schema() *schema.Type
	tags() (property string, style schema.TagStyle)
	nameRule() schema.NameRule
	// declared and stored return the model in a resource's inputs, and in its outputs.
	declared(inputs doc.Object) doc.Object
	stored(outputs doc.Object) doc.Object
	// asInputs and asOutputs are their reverses. like gives the inputs that are not part of the model.
	asInputs(model, like doc.Object) doc.Object
	asOutputs(model doc.Object) doc.Object
	// inputPath and outputPath find a property among the inputs, and an input among the outputs.
	inputPath(schema.Pointer) doc.Path
	outputPath(input doc.Path) doc.Path
}

func (p *Provider) newCall(name, id string, news, oldInputs, outputs *structpb.Struct) (*call, error) {
	if p.client == nil {
		return nil, errors.New("the provider has not been configured")
	}
	parsed, err := urn.Parse(name)
	if err != nil {
		return nil, err
	}
	c := &call{Provider: p, urn: parsed, id: id, typeName: schema.TypeName(string(parsed.Type())), isExtension: parsed.Type() == extensionToken}
	var errs [3]error
	c.news, errs[0] = wire.Decode(news)
	c.oldInputs, errs[1] = wire.Decode(oldInputs)
	c.outputs, errs[2] = wire.Decode(outputs)
	c.redactor = wire.NewRedactor(c.news, c.oldInputs)
	c.log = c.Engine.Log(name, c.redactor)

	switch {
	case c.isExtension:
		c.typeName = doc.String(doc.Overlay(c.baseline(), c.news.Object), "type")
	case parsed.Type() == "aws-native:cloudformation:CustomResourceEmulator":
		return nil, errors.New("this version of Tenon has no CustomResourceEmulator; `tenon uninstall` returns to the official provider")
	case c.typeName == "":
		if c.typeName = schema.GuessTypeName(string(parsed.Type())); c.typeName != "" {
			break
		}
		return nil, fmt.Errorf("type %s is newer than this version of Tenon: upgrade Tenon, or declare it as an ExtensionResource", parsed.Type())
	}
	return c, errors.Join(errs[:]...)
}

func (c *call) baseline() doc.Object { return doc.Map(c.outputs.Object, inputsKey) }

func (c *call) resources() cloudcontrol.Resources {
	return cloudcontrol.Resources{Client: c.client, Type: c.typeName, Status: c.log.Status}
}

func (c *call) tagRules() plan.TagRules {
	property, style := c.kind.tags()
	return plan.TagRules{Property: property, Style: style, IgnoredKeys: c.settings.ignoreTags.Keys, IgnoredPrefixes: c.settings.ignoreTags.KeyPrefixes}
}

// planInput describes the call to the plan, with the stored outputs as the live model.
func (c *call) planInput() plan.Input {
	t := c.kind.schema()
	in := plan.Input{
		Type: t, Tags: c.tagRules(), Now: c.kind.declared(c.news.Object), Before: c.kind.declared(c.oldInputs.Object),
		Baseline: c.kind.declared(c.baseline()), Live: plan.Readable(t, c.kind.stored(c.outputs.Object)),
	}
	return in.Settled()
}

// state returns the outputs for a live model, and for the inputs that it stands for.
func (c *call) state(live, baseline doc.Object) wire.Document {
	declared := c.kind.declared(c.news.Object)
	outputs := wire.Document{Object: c.kind.asOutputs(plan.Outputs(c.kind.schema(), live, declared)), Secrets: []doc.Path{doc.Keys(inputsKey)}}
	outputs.Object[inputsKey] = c.kind.asInputs(baseline, c.news.Object)
	for _, path := range c.news.Secrets {
		// The live list may have another order.
		outputs.Secrets = append(outputs.Secrets, c.kind.outputPath(path.UpToList()), slices.Concat(doc.Keys(inputsKey), path.UpToList()))
	}
	// A secret's value can outlast its place in the program.
	for _, path := range c.outputs.Secrets {
		if path = path.UpToList(); path[0].Key != inputsKey && (c.isExtension || path.Get(c.news.Object) == nil) {
			outputs.Secrets = append(outputs.Secrets, path)
		}
	}
	return outputs
}

// fail words an error for the user: it names the resource and shows no secret.
func (c *call) fail(err error) error {
	if err == nil {
		return nil
	}
	subject := c.typeName
	if c.id != "" {
		subject += " " + c.id
	}
	return errors.New(c.redactor.Redact(subject + ": " + err.Error()))
}

func withTimeout(ctx context.Context, seconds float64) (context.Context, context.CancelFunc) {
	if seconds <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, wire.Seconds(seconds))
}
