package e2e

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"tenon/internal/dev/engine"
	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
)

// checkReference fails the test for each name that the reference does not set as code.
func checkReference(t *testing.T, what string, names []string) {
	t.Helper()
	Equal(t, "the product has a "+what, len(names) > 0, true)
	page := readFile(t, rig.Path("docs/reference.md"))
	code := strings.Join(inlineCode.FindAllString(fencedCode.ReplaceAllString(page, ""), -1), " ")
	for _, name := range names {
		if !regexp.MustCompile(`[^\w-]` + regexp.QuoteMeta(name) + `[^\w-]`).MatchString(code) {
			t.Errorf("docs/reference.md lacks the %s %s", what, name)
		}
	}
}

func TestTheReferenceHasEachSetting(t *testing.T) {
	t.Parallel()
	Use(t)
	host, err := engine.Listen()
	Must(t, err)
	defer host.Close()
	for _, provider := range []string{"kubernetes", "aws-native"} {
		plugin, err := host.Execute(exec.Command(filepath.Join(bin, "pulumi-resource-"+provider)))
		Must(t, err)
		answer, err := plugin.GetSchema(Step(t), &pulumirpc.GetSchemaRequest{}, grpc.MaxCallRecvMsgSize(math.MaxInt32))
		Must(t, err)
		var schema struct {
			Provider struct{ InputProperties map[string]json.RawMessage }
		}
		Must(t, json.Unmarshal([]byte(answer.GetSchema()), &schema))
		checkReference(t, provider+" setting", slices.Sorted(maps.Keys(schema.Provider.InputProperties)))
	}
}

func TestTheReferenceHasEachAnnotationAndVariable(t *testing.T) {
	t.Parallel()
	annotation := regexp.MustCompile(`^(tenon|pulumi\.com)/[\w-]+$`)
	variable := regexp.MustCompile(`^(TENON|PULUMI_K8S|PULUMI_KUBERNETES)_\w+$`)
	// These pass between Tenon's own processes or stay in managedFields, so no user meets them.
	private := []string{
		"TENON_KUSTOMIZE_SOCKET", "TENON_PACKING", "TENON_PLANS_DIR", "TENON_RUN_PROVIDERS",
		"tenon/sandbox", "tenon/stored", "tenon/wanted-",
	}
	var annotations, variables []string
	for _, file := range filesEndingIn(t, ".go") {
		isProduct := strings.HasPrefix(file, rig.Path("internal")) && !strings.HasPrefix(file, rig.Path("internal/dev")+string(filepath.Separator))
		if !isProduct || strings.HasSuffix(file, "_test.go") {
			continue
		}
		for _, text := range stringsIn(t, file) {
			switch {
			case slices.Contains(private, text):
			case annotation.MatchString(text):
				annotations = append(annotations, text)
			case variable.MatchString(text):
				variables = append(variables, text)
			}
		}
	}
	checkReference(t, "annotation or label", annotations)
	checkReference(t, "variable", variables)
}

// stringsIn returns the string literals of a Go file, other than its imports.
func stringsIn(t *testing.T, file string) []string {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
	Must(t, err)
	var texts []string
	ast.Inspect(parsed, func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			texts = append(texts, strings.Trim(literal.Value, "\"`"))
		}
		_, isImport := node.(*ast.ImportSpec)
		return !isImport
	})
	return texts
}

func TestTheReferenceHasEachCommandAndFlag(t *testing.T) {
	t.Parallel()
	p := &project{Space: Use(t), dir: t.TempDir()}
	subcommand := regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Z]`)
	flag := regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`)
	// The reference names these as a group. client-go has one more of them than kubectl.
	kubectlFlags := p.run("kubectl", "options") + "--proxy-url="
	var commands, flags []string
	var visit func(path ...string)
	visit = func(path ...string) {
		help := p.tenon(slices.Concat(path, []string{"--help"})...)
		takesKubectlFlags := strings.Contains(help, "--as-group")
		for _, match := range flag.FindAllStringSubmatch(help, -1) {
			if name := match[1]; name != "--help" && (!takesKubectlFlags || !strings.Contains(kubectlFlags, name+"=")) {
				flags = append(flags, name)
			}
		}
		_, available, _ := strings.Cut(help, "Available Commands:")
		for _, match := range subcommand.FindAllStringSubmatch(available, -1) {
			if name := match[1]; name != "help" && name != "completion" { // cobra adds these two
				command := slices.Concat(path, []string{name})
				commands = append(commands, "tenon "+strings.Join(command, " "))
				visit(command...)
			}
		}
	}
	visit()
	checkReference(t, "command", commands)
	checkReference(t, "flag", flags)
}
