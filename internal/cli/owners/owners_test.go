package owners_test

import (
	"strings"
	"testing"

	"tenon/internal/cli/owners"
	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
)

func TestEachFieldHasItsOwnersBesideIt(t *testing.T) {
	view, err := owners.New(fieldtest.Deployment(t), Parse(t, `{apiVersion: apps/v1, kind: Deployment,
		metadata: {name: web, managedFields: [
			{manager: a, operation: Apply, fieldsV1: {"f:spec": {"f:replicas": {}, "f:template": {"f:spec": {"f:containers": {
				'k:{"name":"c"}': {"f:name": {}, "f:args": {}, "f:resources": {}}}}}}}},
			{manager: b, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]},
		spec: {replicas: 2, paused: true, template: {spec: {containers: [{name: c, args: ["# x"], resources: {}}]}}}}`), owners.Options{})
	Must(t, err)
	var plain, coloured strings.Builder
	Must(t, view.WriteYAML(&plain, false))
	Equal(t, "YAML", plain.String(), `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  paused: true
  replicas: 2            # a (Apply), b (Update of scale)
  template:
    spec:
      containers:
        - name: c        # a (Apply)
          args:          # a (Apply)
            - '# x'
          resources: {}  # a (Apply)
`)
	Must(t, view.WriteYAML(&coloured, true))
	Mentions(t, coloured.String(), "# \x1b[36ma (Apply)\x1b[0m, \x1b[32mb (Update of scale)\x1b[0m\n")
}
