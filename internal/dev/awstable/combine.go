package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// supplement fills in what none of the other sources says: a type that the published SDK declares, and that a stage's tags are a map.
//
//go:embed supplement.json
var supplement []byte

// combine takes each type from AWS's archive, or else from the linter, and adds what only the service spec has.
func combine(published, linted schemas, spec serviceSpec) (schemas, error) {
	types := maps.Clone(linted)
	maps.Copy(types, published)
	for name, r := range spec.resources {
		// A schema with no handlers dates from before Cloud Control served the type, and has a made-up identifier.
		outdated := types[name]["handlers"] == nil && len(r.PrimaryIdentifier) > 0
		// The Serverless types are macros, which CloudFormation expands before it makes anything.
		if outdated || types[name] == nil && !strings.HasPrefix(name, "AWS::Serverless::") {
			types[name] = r.skeleton()
		}
	}
	var more schemas
	if err := json.Unmarshal(supplement, &more); err != nil {
		return nil, err
	}
	for name, extra := range more {
		types[name] = doc.Overlay(extra, types[name])
	}
	for name, t := range types {
		t, r := doc.Clone(t), spec.resources[name]
		notes := schema.Notes{HoldsData: r.IsStateful, MaybeWriteOnly: spec.extend(t, r), Defaults: spec.statedDefaults(t, r)}
		var err error
		if notes.NameLength, err = nameLength(linted[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		trim(t, t)
		t["tenon"], types[name] = notes, t
	}
	return types, nil
}

// nameLength returns the limit that the linter knows for a type's name. It has many that AWS's schemas lack.
func nameLength(linted doc.Object) (int, error) {
	text, err := json.Marshal(linted)
	if err != nil {
		return 0, err
	}
	t, err := schema.Parse(text)
	if err != nil {
		return 0, err
	}
	limit, _ := resolve(linted, doc.Map(linted, "properties", t.NameRule().Property))["maxLength"].(float64)
	return int(limit), nil
}

// kept lists the keywords that the provider or the stand-in reads. It leaves out AWS's prose and the linter's own keywords.
var kept = strings.Fields(`typeName primaryIdentifier additionalIdentifiers handlers readOnlyProperties writeOnlyProperties createOnlyProperties
	conditionalCreateOnlyProperties propertyTransform replacementStrategy tagging definitions
	$ref type properties additionalProperties patternProperties required items oneOf anyOf allOf enum const default
	pattern minLength maxLength minimum maximum multipleOf minItems maxItems minProperties maxProperties uniqueItems insertionOrder`)

func trim(node, root doc.Object) {
	for key, v := range node {
		switch {
		case !slices.Contains(kept, key):
			delete(node, key)
		case key == "$ref" && doc.At(root, strings.Split(doc.String(v), "/")[1:]...) == nil:
			delete(node, key) // a dangling reference means free-form JSON
		case key == "properties" || key == "patternProperties" || key == "definitions":
			for _, child := range doc.Map(v) {
				trim(doc.Map(child), root)
			}
		case key == "handlers":
			for operation, handler := range doc.Map(v) {
				doc.Map(v)[operation] = doc.Object{}
				if input := doc.Map(handler, "handlerSchema"); input != nil {
					trim(input, root)
					doc.Set(node, input, key, operation, "handlerSchema")
				}
			}
		case key == "items" || key == "additionalProperties":
			trim(doc.Map(v), root)
		case strings.HasSuffix(key, "Of"):
			for _, branch := range doc.List(v) {
				trim(doc.Map(branch), root)
			}
		}
	}
}
