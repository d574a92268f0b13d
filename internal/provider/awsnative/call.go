package awsnative

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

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
	// described is set if the kind has its schema from AWS, and not from the table.
	described bool

	// stamp is the one for the state that the call returns.
	stamp string
	// updates, prior and earlierName are the values of updatesKey, priorKey and nameKey in that state, or nil.
	earlierName []any
	updates     any
	prior       doc.Object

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
	// asInputs and asOutputs are their reverses. like gives the inputs that are not part of the model,
	// and the spelling of nested names.
	asInputs(model, like doc.Object) doc.Object
	asOutputs(model doc.Object) doc.Object
	// inputPath and outputPath find a property among the inputs, and an input among the outputs.
	inputPath(schema.Pointer) doc.Path
	outputPath(input doc.Path) doc.Path
	// inputName spells a property for a message, also one inside a list.
	inputName(schema.Pointer) string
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
	c.stamp = doc.String(c.outputs.Object, stampKey)
	c.updates, c.prior = c.outputs.Object[updatesKey], doc.Map(c.outputs.Object, priorKey)
	c.useEarlierName(doc.List(c.outputs.Object, nameKey))
	c.redactor = wire.NewRedactor(c.news, c.oldInputs)
	c.log = c.Engine.Log(name, c.redactor)

	switch {
	case c.isExtension:
		c.typeName = doc.String(doc.Overlay(c.baseline(), c.news.Object), "type")
	case parsed.Type() == emulatorToken:
		c.typeName = "CustomResourceEmulator"
	case c.typeName == "":
		if c.typeName = schema.GuessTypeName(string(parsed.Type())); c.typeName != "" {
			break
		}
		return nil, fmt.Errorf("type %s is newer than this version of Tenon: upgrade Tenon, or declare it as an ExtensionResource", parsed.Type())
	}
	return c, errors.Join(errs[:]...)
}

func (c *call) isEmulator() bool { return c.urn.Type() == emulatorToken }

func (c *call) baseline() doc.Object { return doc.Map(c.outputs.Object, inputsKey) }

// owner tells this resource from those of other stacks with the same name. It is "" under an older engine.
func (c *call) owner() string {
	if c.instance == "" {
		return ""
	}
	return c.instance + string(c.urn)
}

func (c *call) resources() cloudcontrol.Resources {
	return cloudcontrol.Resources{Client: c.client, Type: c.typeName, Status: c.log.Status, Warn: c.log.Warn}
}

func (c *call) tagRules() plan.TagRules {
	property, style := c.kind.tags()
	return plan.TagRules{Property: property, Style: style, IgnoredKeys: c.settings.ignoreTags.Keys, IgnoredPrefixes: c.settings.ignoreTags.KeyPrefixes}
}

// fail prepares an error for the user: it names the resource and shows no secret.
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
