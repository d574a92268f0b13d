//go:build proof

// Package versions runs other packages' tests on programs that the sandbox does not use. It gets them from conda-forge, with micromamba.
package versions

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/sandbox/parts"
)

const provider = "./internal/provider/kubernetes"

// The ordinary tests cover the newest Kubernetes and the newest Pulumi.

func TestProofOldKubernetes(t *testing.T) {
	for _, version := range []string{"1.22.4", "1.29.4"} {
		t.Run(version, func(t *testing.T) {
			goTest(t, parts.Kubernetes.Setting+"="+install(t, "kubernetes-server="+version), provider)
		})
	}
}

// onOldPulumi lists the end-to-end tests for an old engine. They are in TypeScript, since today's YAML host does not start under it.
var onOldPulumi = []string{
	"TestAChartMovesFromV3ToV4WithItsObjects",
	"TestAChartsCRDIsUpgradedOnlyIfItFitsItsObjects",
	"TestACustomResourceMovesToANewVersionInPlace",
	"TestAPlantedSecretIsFoundNowhere",
	"TestAReleasesLife",
	"TestAV4Chart",
	"TestGetReadsASecretWithoutShowingIt",
	"TestHooksWithASecretATransformAndProtection",
	"TestTheProvidersComponents",
	"TestTheSDKsOwnComponents",
}

func TestProofOldPulumi(t *testing.T) {
	usual, err := parts.Pulumi.Get(t.Context(), os.Stderr)
	Must(t, err)
	const yamlHost = "pulumi-language-yaml" // a folder counts as Pulumi's only with it
	bin := install(t, "pulumi-core=3.125.0")
	Must(t, os.Symlink(filepath.Join(usual, yamlHost), filepath.Join(bin, yamlHost)))
	goTest(t, parts.Pulumi.Setting+"="+bin, "-run", "^("+strings.Join(onOldPulumi, "|")+")$", "./e2e")
}

func TestProofHelmsSQLDriver(t *testing.T) {
	goTest(t, "TENON_TEST_POSTGRES="+startPostgres(t), "-tags", "proof", "-run", "SQLDriver", provider)
}

// goTest runs go test in the checkout, with one more environment variable.
func goTest(t *testing.T, setting string, args ...string) {
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"test", "-vet=off", "-count=1", "-parallel", "4", "-timeout", "60m"}, args...)...)
	cmd.Dir, cmd.Env = rig.Path("."), append(os.Environ(), setting)
	_, err := rig.Output(cmd)
	Must(t, err)
}

// install returns the folder that has a package's programs. Any user may run them.
func install(t *testing.T, spec string) string {
	dir, err := os.MkdirTemp("", "tenon-proof-")
	Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	Must(t, os.Chmod(dir, 0o755))
	prefix := filepath.Join(dir, "conda")
	_, err = rig.Output(exec.CommandContext(t.Context(), "micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", spec))
	Must(t, err)
	return filepath.Join(prefix, "bin")
}

// startPostgres runs an empty database on loopback until the test ends, and returns its URL.
func startPostgres(t *testing.T) string {
	bin := install(t, "postgresql")
	data := filepath.Join(bin, "..", "data")
	Must(t, os.Mkdir(data, 0o700))
	var user *syscall.Credential
	if os.Geteuid() == 0 { // PostgreSQL does not run as root
		const nobody = 65534
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		Must(t, os.Chown(data, nobody, nobody))
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), args...)
		cmd.Dir, cmd.SysProcAttr = bin, &syscall.SysProcAttr{Credential: user}
		return cmd
	}
	_, err := rig.Output(command("initdb", "--no-sync", "--auth=trust", "--username=helm", "--locale=C", data))
	Must(t, err)

	free, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	port := fmt.Sprint(free.Addr().(*net.TCPAddr).Port)
	Must(t, free.Close())
	server := command("postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "")
	Must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // it fails only if the server has gone already
		_ = server.Wait()
	})
	Eventually(t, "the database answers", func() bool { return command("pg_isready", "-h", "127.0.0.1", "-p", port).Run() == nil })
	return "postgres://helm@127.0.0.1:" + port + "/postgres?sslmode=disable"
}
