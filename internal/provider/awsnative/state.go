package awsnative

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// The state is the resource's model in the SDKs' names, with these keys beside it.
const (
	// inputsKey holds, as one secret, the inputs as they were last sent, with any
	// drift since. The official provider needs it in just that form.
	inputsKey = "__inputs"
	// attemptedKey holds, as one secret, the values of a failed update until one succeeds.
	attemptedKey = "__attempted"
	// requestKey holds the token of a write that AWS had not finished when its run ended.
	requestKey = "__request"
	// unsureKey holds the marks of an update whose end is not known.
	unsureKey = "__unsure"
	// updatesKey holds digests of the recent update requests that the state knows, so that a killed run's stands out.
	updatesKey = "__updates"
	// priorKey holds, as one secret, the model from before an update that the state has missed, once a refresh has read the new one.
	priorKey = "__prior"
	// nameKey holds the automatic name that the engine has stored among the inputs, and then the one that the resource has.
	// They differ after the create of a killed run was taken up, until a newer engine lets Check correct the inputs.
	nameKey = "__name"
	// stampKey holds a random word from the create, which tells two entries with the same identifier apart.
	stampKey = "__stamp"
	// originKey holds a plan.Origin, where there is one.
	originKey = "__origin"
)

// planInput describes the call to the plan.
func (c *call) planInput() plan.Input {
	t := c.kind.schema()
	in := plan.Input{
		Type: t, Tags: c.tagRules(), Now: c.kind.declared(c.news.Object), Before: c.kind.declared(c.oldInputs.Object),
		Baseline: c.kind.declared(c.baseline()), Stored: plan.Readable(t, c.kind.stored(c.outputs.Object)),
		Origin: plan.Origin(doc.String(c.outputs.Object, originKey)), Unsure: c.unsure(),
	}
	if attempted := doc.Map(c.outputs.Object, attemptedKey); attempted != nil {
		in.Attempted = doc.Overlay(c.kind.declared(attempted), nil)
	}
	return in.Settled()
}

// state returns the outputs that store a record.
func (c *call) state(record plan.Record) wire.Document {
	model := plan.Outputs(c.kind.schema(), record.Stored, c.kind.declared(c.news.Object))
	outputs := wire.Document{Object: c.outputsFor(model), Secrets: []doc.Path{doc.Keys(inputsKey), doc.Keys(attemptedKey), doc.Keys(priorKey)}}
	outputs.Object[inputsKey] = c.kind.asInputs(record.Baseline, c.news.Object)
	if record.Attempted != nil {
		outputs.Object[attemptedKey] = c.kind.asInputs(record.Attempted, nil)
	}
	if record.Origin != "" {
		outputs.Object[originKey] = string(record.Origin)
	}
	for _, mark := range record.Unsure {
		outputs.Object[unsureKey] = append(doc.List(outputs.Object, unsureKey), string(mark))
	}
	if c.updates != nil {
		outputs.Object[updatesKey] = c.updates
	}
	if c.prior != nil {
		outputs.Object[priorKey] = c.prior
	}
	if c.earlierName != nil {
		outputs.Object[nameKey] = c.earlierName
	}
	if c.stamp != "" {
		outputs.Object[stampKey] = c.stamp
	}
	for _, path := range c.news.Secrets {
		// The live list may have another order, so all of it becomes secret.
		outputs.Secrets = append(outputs.Secrets, c.kind.outputPath(path.UpToList()), slices.Concat(doc.Keys(inputsKey), path.UpToList()))
	}
	// A secret's value can stay in the model after the program has dropped it, or has gone back to a plain one.
	for _, path := range c.outputs.Secrets {
		path = path.UpToList()
		isProperty := !strings.HasPrefix(path[0].Key, "__")
		if isProperty && (c.isExtension || record.Attempted != nil || !c.isPlainAgain(path, outputs.Object)) {
			outputs.Secrets = append(outputs.Secrets, path)
		}
	}
	for i, path := range outputs.Secrets {
		outputs.Secrets[i] = asSpelledIn(outputs.Object, path)
	}
	return outputs
}

// isPlainAgain reports whether an output that was secret now comes from the program: it has the declared value, or has changed.
func (c *call) isPlainAgain(path doc.Path, outputs doc.Object) bool {
	declared, now := path.Get(c.news.Object), path.Get(outputs)
	return declared != nil && (reflect.DeepEqual(now, declared) || !reflect.DeepEqual(now, path.Get(c.outputs.Object)))
}

// outputsFor returns a model as outputs. They have CloudFormation's names where the program has.
func (c *call) outputsFor(model doc.Object) doc.Object {
	if c.isExtension {
		return c.kind.asOutputs(model)
	}
	return c.kind.asInputs(model, c.news.Object)
}

// asSpelledIn follows a secret whose property has gone from one of its two names to the other. They differ only in case.
func asSpelledIn(obj doc.Object, path doc.Path) doc.Path {
	path = slices.Clone(path)
	for i := range path {
		if obj[path[i].Key] == nil && i > 0 {
			for _, key := range slices.Sorted(maps.Keys(obj)) {
				if strings.EqualFold(key, path[i].Key) {
					path[i].Key = key
				}
			}
		}
		obj = doc.Map(obj[path[i].Key])
	}
	return path
}
