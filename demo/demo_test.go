//go:build slow && unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"tenon/internal/dev/rig"
	"tenon/internal/sandbox/parts"
)

// demo returns the README's first command, and the folder that it has for temporary files. The user's settings
// name a stack and a behaviour that the demo must ignore.
func demo(t *testing.T, args ...string) (*exec.Cmd, string) {
	if err := rig.UseParts(t.Context(), parts.Etcd, parts.Kubernetes, parts.Pulumi); err != nil {
		t.Fatal(err)
	}
	temp := t.TempDir()
	cmd := exec.Command("go", append([]string{"run", "./demo"}, args...)...)
	cmd.Dir = rig.Path(".")
	cmd.Env = append(os.Environ(), "TMPDIR="+temp, "GOTMPDIR="+t.TempDir(),
		"PULUMI_STACK=production", "TENON_YIELD=false", "TENON_GIVE_BACK=false")
	return cmd, temp
}

func expectNothingLeft(t *testing.T, temp string) {
	t.Helper()
	if files, err := os.ReadDir(temp); err != nil || len(files) > 0 {
		t.Errorf("left behind: %v (%v)", files, err)
	}
	// The sandbox's programs and the provider all have that folder in their command lines.
	if processes, err := rig.Output(exec.Command("ps", "-A", "-ww", "-o", "args")); err != nil || strings.Contains(processes, temp) {
		t.Errorf("still running (%v):\n%s", err, processes)
	}
}

func TestTheDemoTellsItsStoryInAScreenAndAHalf(t *testing.T) {
	cmd, temp := demo(t)
	var progress strings.Builder
	cmd.Stderr = &progress
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, out, &progress)
	}
	story := regexp.MustCompile(`(?s)volumes\[name=custom\] +is there +owner: pulumi-.*` +
		`replicas +5 +owner: kube-controller-manager.*theirs: "70Mi".*memory +128Mi +owner: pulumi-.*` +
		`\$ tenon drift.*web:2-hotfix.*memory +70Mi +owner: eks.*volumes\[name=custom\] +is gone`)
	if !story.Match(out) || strings.Count(string(out), "\n") > 60 {
		t.Errorf("it printed:\n%s", out)
	}
	expectNothingLeft(t, temp)
}

func TestCtrlCLeavesNothingBehind(t *testing.T) {
	// The last is printed only with --verbose.
	for _, moment := range []string{"Starting the sandbox", "$ pulumi up", "+ 4 created"} {
		cmd, temp := demo(t, "--verbose")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		output, err := cmd.StdoutPipe()
		if err != nil {
			t.Fatal(err)
		}
		cmd.Stderr = cmd.Stdout
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		var said strings.Builder
		for lines := bufio.NewScanner(io.TeeReader(output, &said)); lines.Scan(); {
			if strings.Contains(lines.Text(), moment) {
				if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGINT); err != nil { // as a terminal does
					t.Error(err)
				}
			}
		}
		if err := cmd.Wait(); err == nil || !strings.Contains(said.String(), "the demo was interrupted") {
			t.Errorf("at %q: %v\n%s", moment, err, &said)
		}
		expectNothingLeft(t, temp)
	}
}
