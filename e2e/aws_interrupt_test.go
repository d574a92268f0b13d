package e2e

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/sandbox/cloud"
)

func TestAWSSurvivesAKilledEngine(t *testing.T) {
	t.Parallel()
	const bucketType = "AWS::S3::Bucket"
	p := newProject(t)
	declare := func(p *project, tags string) {
		p.program(`bucket: {type: "aws-native:s3:Bucket", name: $NS, properties: {bucketName: $NS, tags: [{key: test, value: $NS}` + tags + `]}}`)
	}
	killAt := func(command, operation string) {
		t.Helper()
		AWS.Inject(cloud.Fault{Operation: operation, Match: p.Name, Held: true})
		earlier := len(AWS.Calls(operation, p.Name))
		p.interrupt(command, killEngine, func(string) bool { return len(AWS.Calls(operation, p.Name)) > earlier })
		p.pulumi("cancel", "--yes") // the engine's lock
		AWS.FinishWhenPolled()
	}
	buckets := func() (ids []string) {
		for _, id := range AWS.Identifiers(bucketType) {
			if strings.HasPrefix(id, p.Name) {
				ids = append(ids, id)
			}
		}
		return ids
	}
	stored := func() string { return doc.String(p.stored(p.Name), "id") }

	declare(p, "")
	killAt("up", "CreateResource")
	t.Log("a stack of the same names in another backend does not take it up")
	other := &project{Space: p.Space, dir: t.TempDir(), env: append([]string{"PULUMI_BACKEND_URL=file://" + t.TempDir()}, p.env...)}
	other.write("Pulumi.yaml", "name: $NS\nruntime: yaml\n")
	other.tenon("install")
	other.pulumi("stack", "init", p.Name)
	declare(other, "")
	Mentions(t, other.pulumiFails("up"), "AlreadyExists")

	Mentions(t, p.pulumi("up"), "taking up")
	Equal(t, "buckets after a killed create", buckets(), []string{stored()})

	t.Log("--replace meets the same create, so it fails, and the next run keeps the bucket")
	Mentions(t, p.pulumiFails("up", "--replace", doc.String(p.stored(p.Name), "urn")), "neither replaced nor deleted")
	p.pulumi("up")
	Equal(t, "buckets and deletes", []any{buckets(), len(AWS.Calls("DeleteResource", p.Name))}, []any{[]string{stored()}, 0})
	p.pulumi("preview", "--expect-no-changes")

	declare(p, ", {key: added, value: x}")
	killAt("up", "UpdateResource")
	declare(p, "")
	Mentions(t, p.pulumi("up"), "1 updated", "has missed an update")
	Equal(t, "tags after a killed update and a revert", len(doc.List(AWS.Model(bucketType, stored()), "Tags")), 1)

	killAt("destroy", "DeleteResource")
	p.pulumi("up")
	Equal(t, "buckets after a killed delete", buckets(), []string{stored()})
	p.pulumi("preview", "--expect-no-changes")
}
