package preview

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/change"
	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/provider/awsnative"
)

// This file describes a resource by the engine's step alone, as it must for one whose provider reports no plans.

func nameOf(s inspect.Step) string {
	kind := string(s.URN.Type())
	switch {
	case isChartHelper(s):
		return "Chart " + s.URN.Name()[:max(strings.LastIndex(s.URN.Name(), ":"), 0)]
	case kind == "pulumi:pulumi:Stack":
		kind = "Stack"
	case isProvider(s):
		return "Provider " + s.URN.Name() + " (" + string(s.URN.Type().Name()) + ")"
	case kind == "kubernetes:helm.sh/v3:Release" && doc.String(s.Inputs, "name") != "":
		return "Release " + cmp.Or(doc.String(s.Inputs, "namespace"), "default") + "/" + doc.String(s.Inputs, "name")
	case object.RefOf(s.Inputs).Kind != "" && object.RefOf(s.Inputs).Name != "" && !strings.HasSuffix(kind, "Patch"):
		return object.RefOf(s.Inputs).String()
	case strings.HasPrefix(kind, "kubernetes:"):
		kind = string(s.URN.Type().Name())
	}
	return kind + " " + s.URN.Name()
}

func isProvider(s inspect.Step) bool {
	return strings.HasPrefix(string(s.URN.Type()), "pulumi:providers:")
}

// isChartHelper reports whether the resource is a child of a Chart that stands for no object.
func isChartHelper(s inspect.Step) bool {
	return strings.HasPrefix(string(s.URN.Type()), "kubernetes:helm.sh/v4:") && s.URN.Type().Name() != "Chart"
}

// fieldsOf returns the engine's diff without the values that the plans hide. It leaves out those of
// a provider's settings too, since programs often fail to mark its credentials as secret.
func fieldsOf(s inspect.Step, plans []change.Plan) []change.Field {
	fields := slices.Clone(s.Fields)
	for i, f := range fields {
		input, _, _ := strings.Cut(strings.ReplaceAll(f.Path, "[", "."), ".")
		isHidden := slices.ContainsFunc(plans, func(p change.Plan) bool { return slices.Contains(p.Hidden, input) })
		for _, v := range []*any{&fields[i].Old, &fields[i].New} {
			_, isBool := (*v).(bool)
			isSwitch := isBool || *v == "true" || *v == "false"
			if *v != nil && (isHidden || isProvider(s) && !isSwitch) {
				*v = change.Secret
			}
		}
	}
	return fields
}

// dataStores lists, in lower case and as module:type, the resources of other cloud providers whose delete loses data.
var dataStores = []string{
	"backup:vault", "cloudwatch:loggroup", "cognito:userpool", "docdb:cluster", "dynamodb:globaltable", "dynamodb:table", "ebs:volume",
	"ecr:repository", "efs:filesystem", "elasticache:replicationgroup", "kinesis:stream", "kms:key", "msk:cluster", "neptune:cluster",
	"opensearch:domain", "rds:cluster", "rds:instance", "redshift:cluster", "s3:bucket", "s3:bucketv2", "secretsmanager:secret", "sqs:queue",
	"sql:databaseinstance", "storage:bucket", "storage:storageaccount",
}

func holdsData(s inspect.Step) bool {
	words := strings.Split(strings.ToLower(string(s.URN.Type())), ":")
	switch {
	case len(words) != 3 || words[0] == "kubernetes":
		return false
	case words[0] == "aws-native":
		return awsnative.HoldsData(string(s.URN.Type()), s.Inputs)
	}
	module, _, _ := strings.Cut(words[1], "/")
	return slices.Contains(dataStores, module+":"+words[2])
}
