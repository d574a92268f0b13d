package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestTheCIRecipeWorksAsPasted(t *testing.T) {
	t.Parallel()
	workflow := Parse(t, readFile(t, rig.Path("examples/ci/pulumi.yaml")))
	Equal(t, "concurrency", doc.Map(workflow, "concurrency"), doc.Object{
		"group":              "${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}",
		"cancel-in-progress": "${{ github.event_name == 'pull_request' }}",
	})

	p, release, runner := withoutTenon(t), t.TempDir(), t.TempDir()
	publishRelease(t, release, "tenon")
	p.tenon("install", "kubernetes", "--from", release)
	expressions := strings.NewReplacer(
		"${{ secrets.KUBECONFIG_CONTENT }}", readFile(t, p.Kubeconfig(nil)), "${{ github.event.pull_request.html_url }}", "pull/7", "${{ github.token }}", "token")
	summary, comment := filepath.Join(runner, "summary"), filepath.Join(runner, "comment")
	p.env = []string{
		"KUBECONFIG=", "HOME=" + runner, "TENON_CACHE_DIR=" + filepath.Join(runner, "cache"), "RUNNER_TEMP=" + runner, "GITHUB_STEP_SUMMARY=" + summary, "STACK=" + p.Name,
	}
	// GitHub's command is the one part that is not real. It keeps the comment in a file.
	const gh = `gh() { test "$1 $2 $3 $4" = "pr comment pull/7 --body-file" && cp "$5" "$RUNNER_TEMP/comment"; }` + "\n"
	on := func(event string) (err error) {
		for _, step := range doc.List(workflow, "jobs", "pulumi", "steps") {
			condition, script := doc.String(step, "if"), doc.String(step, "run")
			if err != nil || script == "" || condition != "" && condition != "github.event_name == '"+event+"'" {
				continue
			}
			cmd := p.command("bash", "-e", "-c", gh+script)
			for name, value := range doc.Map(step, "env") {
				cmd.Env = append(cmd.Env, name+"="+expressions.Replace(doc.String(value)))
			}
			_, err = rig.Output(cmd)
		}
		return err
	}

	live := p.Object("v1", "ConfigMap", "settings")
	Must(t, on("push"))
	Must(t, on("schedule"))
	Mentions(t, readFile(t, summary), "No drift in 1 object.")

	t.Log("somebody deletes an object")
	live.Delete()
	Mentions(t, on("schedule"), "exit status 1")
	Mentions(t, readFile(t, summary), "the object is missing")
	Must(t, on("pull_request"))
	Mentions(t, readFile(t, comment), p.Name+"/settings")
	Equal(t, "it exists after the preview", live.Exists(), false)
	Must(t, on("push"))
	Equal(t, "its value after the update", live.At("data key"), "one")

	t.Log("a preview that fails says so in the pull request, and fails the job")
	p.program(`broken: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: Not_A_Name}}}`)
	Mentions(t, on("pull_request"), "exit status")
	Mentions(t, readFile(t, comment), "Not_A_Name")
}
