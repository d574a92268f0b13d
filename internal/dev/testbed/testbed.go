// Package testbed gives tests a real cluster, and the means to act on it as
// other managers would. It uses none of the code that it helps to test.
package testbed

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/cloud"
	"tenon/internal/userdir"
)

var (
	// Dir is the folder of the package's sandbox.
	Dir sandbox.Dir
	// AWS is that sandbox's stand-in for Cloud Control.
	AWS *cloud.Server
	// Scratch is a temporary folder that lasts until the package's tests end.
	Scratch string
	shared  site
)

// Main is TestMain for a package that needs a cluster. Unless -short is given, it calls prepare, starts a
// sandbox, and sets the environment so that the tests and their commands can reach only that sandbox.
func Main(m *testing.M, prepare func(context.Context) error) {
	flag.Parse()
	if testing.Short() {
		os.Exit(m.Run())
	}
	code, err := run(m, prepare)
	if err != nil {
		fmt.Fprintln(os.Stderr, "the tests cannot run:", err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M, prepare func(context.Context) error) (code int, err error) {
	ctx := context.Background()
	if Scratch, err = os.MkdirTemp("", "tenon-test-"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(Scratch)
	if prepare != nil {
		if err := prepare(ctx); err != nil {
			return 0, err
		}
	}
	Dir = sandbox.Dir(filepath.Join(Scratch, "sandbox"))
	s, err := sandbox.Start(ctx, Dir, os.Stderr)
	if err != nil {
		return 0, err
	}
	defer s.Stop()
	AWS = s.AWS
	if shared, err = siteOf(Dir); err != nil {
		return 0, err
	}
	if err := isolate(); err != nil {
		return 0, err
	}
	defer startVault().Close()
	return m.Run(), nil
}

// A site is a sandbox, and a connection to it.
type site struct {
	dir    sandbox.Dir
	client *dynamic.DynamicClient
	audit  *auditLog
}

func siteOf(dir sandbox.Dir) (site, error) {
	config, err := dir.Config()
	if err != nil {
		return site{}, err
	}
	config.UserAgent, config.Timeout = "testbed", StepLimit
	client, err := dynamic.NewForConfig(config)
	return site{dir, client, &auditLog{path: dir.AuditLog()}}, err
}

// isolate hides the user's own settings and files from all that the tests start.
func isolate() error {
	for _, setting := range os.Environ() {
		key, _, _ := strings.Cut(setting, "=")
		for _, prefix := range []string{"PULUMI_", "AWS_", "KUBERNETES_", "HELM_", "DOCKER_", "XDG_", "VAULT_", "TENON_DELETE_GUARD", "TENON_YIELD", "TENON_GIVE_BACK", "TENON_HELM_INTEGERS", "TENON_HELM_UPGRADE_CRDS", "TENON_ALLOW_CRD_CHANGES"} {
			if strings.HasPrefix(key, prefix) {
				os.Unsetenv(key)
			}
		}
	}
	for _, setting := range append(Dir.SealedEnv(), "HOME="+Scratch, userdir.CacheSetting+"="+filepath.Join(Scratch, "cache"),
		"GORACE=halt_on_error=1", // otherwise a data race in a provider would be only a line in Pulumi's output
		"GOGC=400",               // short-lived commands then spend less CPU time on garbage collection
	) {
		key, value, _ := strings.Cut(setting, "=")
		if err := os.Setenv(key, value); err != nil {
			return err
		}
	}
	return nil
}

// Parse reads a YAML document. It may be indented as a whole, with tabs.
func Parse(t testing.TB, text string) doc.Object {
	t.Helper()
	var obj doc.Object
	data, err := yaml.YAMLToJSON([]byte(Dedent(text)))
	if err == nil {
		err = json.Unmarshal(data, &obj)
	}
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return obj
}

// Dedent removes the tabs that start each line.
func Dedent(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.TrimLeft(line, "\t"))
	}
	return b.String()
}

// ParseAll reads the YAML documents that a tool has printed.
func ParseAll(t testing.TB, text string) []any {
	t.Helper()
	var objects []any
	for piece := range strings.SplitSeq("\n"+text, "\n---") {
		if obj := Parse(t, piece+"\n"); obj != nil {
			objects = append(objects, obj)
		}
	}
	return objects
}

// JSON is the reverse of Parse.
func JSON(t testing.TB, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	Must(t, err)
	return string(data)
}
