package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAFilesObjectMayHaveOnlyAGenerateName(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	const job = "{apiVersion: batch/v1, kind: Job, metadata: {generateName: migrate-}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}"
	p.write("jobs.yaml", job+"\n---\n"+job)
	p.program(`jobs: {type: "kubernetes:yaml/v2:ConfigGroup", properties: {files: [jobs.yaml]}}`)
	p.pulumi("up")
	Equal(t, "children", p.children("jobs"), []string{"jobs:$NS/migrate-?", "jobs:$NS/migrate-?2"})
	p.pulumi("up", "--expect-no-changes")
	jobs := p.List("batch/v1", "Job")
	Equal(t, "Jobs", len(jobs), 2)
	Mentions(t, Find(jobs[0], "metadata name"), "migrate-")
}

func TestAMisspeltSettingOfTheStackStopsARunWithAnExplicitProvider(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program(`east: {type: "pulumi:providers:kubernetes"}`, `c: {type: "kubernetes:core/v1:ConfigMap", options: {provider: "${east}"}}`)
	p.pulumi("config", "set", "kubernetes:deleteGaurd", "true")
	Mentions(t, p.pulumiFails("preview"), `no setting "deleteGaurd": did you mean "deleteGuard"?`)
}
