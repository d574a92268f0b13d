package kubernetes_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// These fixtures are model-written from a description of each era of the official provider's state.
func TestStateOfEachEraShowsNoChangeAndUpdatesInPlace(t *testing.T) {
	t.Parallel()
	const (
		managedBy   = "labels: {app.kubernetes.io/managed-by: pulumi}"
		lastApplied = "metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'}}"
		random      = "pulumi-kubernetes-0a0b0c0d"
	)
	for era, c := range map[string]struct {
		// metadata is what the provider added to the inputs, and writer the manager on the cluster.
		metadata, writer, fieldManager string
		applied, annotated, earliest   bool
	}{
		"0.x":               {metadata: managedBy, writer: "pulumi-resource-kubernetes", annotated: true, earliest: true},
		"1.0":               {metadata: managedBy + ", annotations: {pulumi.com/initialApiVersion: apps/v1}", writer: "pulumi-resource-kubernetes", annotated: true},
		"3.0":               {metadata: managedBy, writer: "pulumi-resource-kubernetes", annotated: true},
		"3.20":              {metadata: managedBy, writer: "pulumi-resource-kubernetes", fieldManager: random, annotated: true},
		"3.30":              {metadata: managedBy, writer: "pulumi-kubernetes", fieldManager: "pulumi-kubernetes", annotated: true},
		"3.30, server-side": {writer: random, fieldManager: random, applied: true},
		"4.0, from 3.30":    {metadata: managedBy, writer: "pulumi-kubernetes", fieldManager: "pulumi-kubernetes", applied: true},
		"4.29":              {writer: "pulumi-kubernetes", fieldManager: random},
	} {
		t.Run(era, func(t *testing.T) {
			r := start(t).resource("apps/v1", "Deployment", "")
			program := deployment("", "", "env: [{name: A, value: a}, {name: B, value: b}], resources: {limits: {memory: 2048Mi}}")
			body := program + "\nmetadata: {name: subject-x7k2m9qz, namespace: $NS, " + c.metadata + "}"
			inputs := doc.Overlay(Parse(t, r.Expand(body)), Parse(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {annotations: {pulumi.com/autonamed: 'true'}}}"))
			r.live, r.id = r.Object("apps/v1", "Deployment", "subject-x7k2m9qz"), r.Name+"/subject-x7k2m9qz"
			if c.applied {
				r.live.Apply(c.writer, JSON(t, inputs))
			} else {
				r.live.Create(c.writer, JSON(t, inputs))
			}
			if c.annotated {
				r.live.Edit(c.writer, lastApplied)
			}
			Eventually(t, "it is ready", func() bool { return r.live.At("status availableReplicas") != nil })
			outputs := doc.Overlay(r.live.Get(), doc.Object{"__inputs": inputs})
			if c.earliest {
				outputs = doc.Object{"live": r.live.Get(), "inputs": inputs}
			} else if c.fieldManager != "" {
				outputs["__fieldManager"], outputs["__initialApiVersion"] = c.fieldManager, "apps/v1"
			}
			var err error
			r.inputs, err = structpb.NewStruct(inputs)
			Must(t, err)
			r.outputs, err = structpb.NewStruct(outputs)
			Must(t, err)

			uid := r.live.UID()
			if c.metadata != "" {
				r.wantDiff(program + "\nmetadata: {labels: {app.kubernetes.io/managed-by: Helm}}")
			}
			r.settled(program)
			program = strings.Replace(program, "{name: A, value: a}, {name: B, value: b}", "{name: B, value: c}", 1)
			r.up(program)
			Equal(t, "UID and variables", []any{r.live.UID(), r.live.At(container + "env")}, []any{uid, []any{Parse(t, "{name: B, value: c}")}})
			r.settled(program)
			r.destroy()
			Equal(t, "exists", r.live.Exists(), false)
		})
	}
}

func TestAnObjectThatTheServerNamedForTheOfficialProviderKeepsItsName(t *testing.T) {
	r := start(t, clientSide).resource("v1", "ServiceAccount", "app-x7k2m")
	r.live.Create("pulumi-kubernetes", "metadata: {generateName: app-}")
	const declared = "{apiVersion: v1, kind: ServiceAccount, metadata: {generateName: app-, namespace: $NS}}"
	r.id, r.inputs = r.Name+"/app-x7k2m", r.bag(declared)
	r.outputs = r.bag(JSON(t, doc.Overlay(r.live.Get(), doc.Object{"__inputs": Parse(t, declared), "__fieldManager": "pulumi-kubernetes"})))
	doc.Delete(r.identity, "metadata", "name")
	r.settled("metadata: {generateName: app-}")
	r.up("metadata: {generateName: app-, labels: {a: x}}")
	Equal(t, "the label", r.live.At("metadata labels a"), "x")
	r.settled("metadata: {generateName: app-, labels: {a: x}}")
}
