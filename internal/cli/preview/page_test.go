package preview

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"tenon/internal/change"
	"tenon/internal/cli/inspect"
	. "tenon/internal/dev/testbed"
)

const secretMark = `{"4dabf18193072939515e22adb298388d": 1b47061264138c4ac30d75fd1eb44270, ciphertext: "[secret]"}`

func step(op, resourceType, rest string) string {
	return fmt.Sprintf("resourcePreEvent: {metadata: {op: %s, urn: 'urn:pulumi:dev::shop::%s::it', %s}}", op, resourceType, rest)
}

func pageOf(t *testing.T, plans []change.Plan, events ...string) Page {
	t.Helper()
	var stream strings.Builder
	for _, event := range events {
		line, err := yaml.YAMLToJSON([]byte(event))
		Must(t, err)
		stream.WriteString(string(line) + "\n")
	}
	read, err := inspect.ReadEvents(strings.NewReader(stream.String()))
	Must(t, err)
	return compile(Input{Events: read, Plans: plans}, inspect.Deletes{})
}

func textOf(t *testing.T, p Page, full bool) string {
	t.Helper()
	var b strings.Builder
	Must(t, p.WriteText(&b, full, false))
	return b.String()
}

func TestAResourceOfAnyProviderIsShown(t *testing.T) {
	const queue, database = "cloud:index:Queue", "aws:rds/instance:Instance"
	for name, c := range map[string]struct {
		events  []string
		verdict Verdict
		says    string
	}{
		"the same":  {[]string{step("same", queue, "new: {custom: true}")}, Unchanged, "No change."},
		"refreshed": {[]string{step("refresh", queue, "new: {custom: true}"), step("same", queue, "new: {custom: true}")}, Unchanged, "No change."},
		"created":   {[]string{step("create", queue, "new: {custom: true, inputs: {size: 1}}")}, Changed, "+ cloud:index:Queue it\n      size: 1"},
		"an unknown value": {
			[]string{step("update", queue, "old: {inputs: {url: a}}, new: {custom: true, inputs: {url: 04da6b54-80e4-46f7-96ec-b56ff0331ba9}}")},
			Changed, `url: "a" => [not known yet]`,
		},
		"a secret": {
			[]string{step("update", queue, "diffs: [key], old: {inputs: {key: "+secretMark+"}}, new: {custom: true, inputs: {key: "+secretMark+"}}")},
			Changed, "key: [secret] => [secret]",
		},
		"a value that becomes a secret": {
			[]string{step("update", queue, "diffs: [key], old: {inputs: {key: a}}, new: {custom: true, inputs: {key: "+secretMark+"}}")},
			Changed, "key: [secret] => [secret]",
		},
		"a provider's credentials": {
			[]string{step("update", "pulumi:providers:cloud", "old: {inputs: {token: a}}, new: {custom: true, inputs: {token: b}}")},
			Changed, "token: [secret] => [secret]",
		},
		"a component": {[]string{step("create", "my:index:App", "new: {}")}, Changed, "only in Pulumi's state"},
		"replaced": {
			[]string{
				step("delete-replaced", database, "old: {custom: true}"),
				step("replace", database, "detailedDiff: {zone: {diffKind: update-replace}}, old: {outputs: {zone: a}}, new: {custom: true, inputs: {zone: b}}"),
			},
			Dangerous, "the data in it is deleted\n\nReplacements\n  ± aws:rds/instance:Instance it\n      zone: \"a\" => \"b\" (this needs the replacement)\n" +
				"  aws:rds/instance:Instance it: it is deleted before",
		},
		"deleted":                        {[]string{step("delete", database, "old: {custom: true}")}, Dangerous, "Data that will be lost"},
		"deleted, by AWS's table":        {[]string{step("delete", "aws-native:neptune:DbInstance", "old: {custom: true}")}, Dangerous, "Data that will be lost"},
		"deleted, by Tenon's table":      {[]string{step("delete", "aws-native:memorydb:Cluster", "old: {custom: true}")}, Dangerous, "Data that will be lost"},
		"retained":                       {[]string{step("delete", database, "old: {custom: true, retainOnDelete: true}")}, Changed, "not deleted"},
		"an operation of a later engine": {[]string{step("transmute", queue, "new: {custom: true}")}, Changed, "cloud:index:Queue it"},
		"an output": {
			[]string{"resOutputsEvent: {metadata: {type: 'pulumi:pulumi:Stack', old: {outputs: {url: a}}, new: {outputs: {url: b}}}}"},
			Changed, `Stack outputs url: "a" => "b"`,
		},
		"an output that becomes a secret": {
			[]string{"resOutputsEvent: {metadata: {type: 'pulumi:pulumi:Stack', old: {outputs: {key: a}}, new: {outputs: {key: " + secretMark + "}}}}"},
			Changed, "key: [secret] => [secret]",
		},
		"an output whose name Pulumi hides": {
			[]string{"resOutputsEvent: {metadata: {type: 'pulumi:pulumi:Stack', old: {outputs: {__url: a}}, new: {outputs: {__url: b}}}}"},
			Changed, `__url: "a" => "b"`,
		},
		"an output that becomes unknown": {
			[]string{"resOutputsEvent: {metadata: {type: 'pulumi:pulumi:Stack', old: {outputs: {url: a}}, new: {outputs: {url: 04da6b54-80e4-46f7-96ec-b56ff0331ba9}}}}"},
			Changed, `url: "a" => [not known yet]`,
		},
		"a secret output, with no plan that says whether it changes": {
			[]string{"resOutputsEvent: {metadata: {type: 'pulumi:pulumi:Stack', old: {outputs: {key: " + secretMark + "}}, new: {outputs: {key: " + secretMark + "}}}}"},
			Changed, "key: [secret] => [not known yet]",
		},
		"now protected":       {[]string{step("same", database, "old: {custom: true}, new: {custom: true, protect: true}")}, Changed, "it gains the option protect"},
		"no longer protected": {[]string{step("same", database, "old: {custom: true, protect: true}, new: {custom: true}")}, Changed, "it loses the option protect"},
		"a Job that runs again": {
			[]string{step("delete-replaced", "kubernetes:batch/v1:Job", "old: {custom: true}"), step("replace", "kubernetes:batch/v1:Job", "new: {custom: true}")},
			Changed, "± Job it",
		},
		"a Secret that is gone for a while": {
			[]string{step("delete-replaced", "kubernetes:core/v1:Secret", "old: {custom: true}"), step("replace", "kubernetes:core/v1:Secret", "new: {custom: true}")},
			Dangerous, "± Secret it",
		},
		"one name on two clusters": {
			[]string{
				step("create", "my:index:East$kubernetes:core/v1:Service", "new: {custom: true}, provider: 'urn:pulumi:dev::shop::pulumi:providers:kubernetes::east::1'"),
				step("delete", "my:index:West$kubernetes:core/v1:Service", "old: {custom: true}, provider: 'urn:pulumi:dev::shop::pulumi:providers:kubernetes::west::2'"),
			},
			Changed, "- Service it (provider west)\n  + Service it (provider east)",
		},
		"a refresh that fails": {
			[]string{
				step("refresh", queue, "old: {custom: true}"),
				"diagnosticEvent: {severity: error, urn: 'urn:pulumi:dev::shop::" + queue + "::it', message: the credentials have expired}",
			},
			Failed, "the credentials have expired",
		},
		"a failure with no step": {
			[]string{"diagnosticEvent: {severity: 'info#err', message: no such variable}", "diagnosticEvent: {severity: error, message: it has failed}"},
			Failed, "no such variable\n  it has failed",
		},
		"a policy": {
			[]string{"policyEvent: {resourceUrn: 'urn:pulumi:dev::shop::" + queue + "::it', policyName: small, message: too large, enforcementLevel: mandatory}"},
			Refused, "Refusals\n  cloud:index:Queue it: policy small: too large",
		},
	} {
		t.Run(name, func(t *testing.T) {
			page := pageOf(t, nil, c.events...)
			Equal(t, "verdict", page.Verdict, c.verdict)
			Mentions(t, textOf(t, page, false), c.says)
		})
	}
}

func TestALargeUpgradeIsShortAndFullLeavesNothingOut(t *testing.T) {
	const release = "kubernetes:helm.sh/v3:Release"
	var plans []change.Plan
	add := func(object string, fields ...change.Field) {
		fields = append(fields, change.Field{Path: "metadata.labels.version", Old: "1", New: "2"})
		plans = append(plans, change.Plan{URN: "urn:pulumi:dev::shop::" + release + "::it", Via: "Release it", Object: object, Action: change.Update, Fields: fields})
	}
	for i := range 400 {
		add(fmt.Sprint("ConfigMap board-", i), change.Field{Path: "data.json", Old: strings.Repeat("old\n", 50), New: strings.Repeat("``` new\n", 50) + fmt.Sprint("end-", i)})
	}
	add("Deployment web", change.Field{Path: "spec.replicas", Old: int64(1), New: int64(2)})
	page := pageOf(t, plans, step("update", release, "new: {custom: true}"))

	short := textOf(t, page, false)
	Mentions(t, short, "400 other objects metadata.labels.version", "~ 400 objects: ConfigMap", "~ Deployment web spec.replicas: 1 => 2", "--full")
	Equal(t, "it is short", strings.Count(short, "\n") < 20, true)
	full := textOf(t, page, true)
	Mentions(t, full, "ConfigMap board-399 data.json", "+ end-399")
	Omits(t, full, "left out", "more line")

	for i := range page.Changes {
		page.Changes[i].Note(change.DataLoss, strings.Repeat("``` lost ", 40)+fmt.Sprint(i))
	}
	var comment strings.Builder
	Must(t, page.WriteMarkdown(&comment, false))
	Mentions(t, comment.String(), "````diff\n", "do not fit a comment", "spec.replicas: 1 => 2")
	Equal(t, "it fits a comment", comment.Len() < 65_536, true)
}

func TestOnlyHarmlessFlagsArePassedOn(t *testing.T) {
	for flag, isUnsafe := range map[string]bool{
		"--preview-only=false": true, "--yes": true, "-y": true, "-ef": true, "--remove": true, "--show-secrets": true,
		"--refresh": false, "-r": false, "--target": false, "-turn:y": false, "--remote-x": false,
	} {
		Equal(t, flag, unsafeFlag.MatchString(flag), isUnsafe)
	}
}

func TestAReadOnlyAccountGetsOneWarning(t *testing.T) {
	var events []string
	for _, name := range []string{"a", "b"} {
		events = append(events, "diagnosticEvent: {severity: warning, urn: 'urn:pulumi:dev::shop::kubernetes:core/v1:ConfigMap::"+name+
			"', message: 'the server could not confirm this change; as things stand, `pulumi up` would say: permission refused: "+name+" is forbidden'}")
	}
	Mentions(t, textOf(t, pageOf(t, nil, events...), false), "ConfigMap a, ConfigMap b: this account may not write it")
}
