// Package released keeps the state that a released version of Tenon wrote as test fixtures, so that tests can
// show that today's providers still open it. It runs that version's binaries to record the fixtures.
//
// A test restores the state and its objects, expects no diff and no write before and after a refresh, and then
// updates and deletes. To add a case, build that commit with `go build -o DIR/COMMIT/ ./cmd/...`, where DIR is an
// absolute path, and record it:
//
//	go test ./internal/provider/kubernetes -run EachRelease/COMMIT/CASE -record DIR/COMMIT
package released

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/sandbox/parts"
)

// A Release is the commit of a released version. Its fixtures are in testdata/released, in a folder of that name.
type Release string

// The releases whose state must go on opening.
const (
	First  Release = "715b26c"
	Second Release = "22a64c4"
)

// All lists the releases, oldest first.
var All = []Release{First, Second}

var binaries = flag.String("record", "", "record a release's fixtures again with the binaries in this `folder`, an absolute path that ends in its commit")

// Recording reports whether the test was asked to write the release's fixtures before it reads them.
func (r Release) Recording() bool { return filepath.Base(*binaries) == string(r) }

// Binary returns the path of a provider, such as kubernetes, of the release that is being recorded.
func (r Release) Binary(name string) string {
	return filepath.Join(filepath.Dir(*binaries), string(r), parts.Executable("pulumi-resource-"+name))
}

// Provider starts that binary. It runs until the test ends.
func (r Release) Provider(t *testing.T, name string) *engine.Plugin {
	host, err := engine.Listen()
	Must(t, err)
	t.Cleanup(host.Close)
	plugin, err := host.Execute(exec.Command(r.Binary(name)))
	Must(t, err)
	return plugin
}

// A Resource is one entry of a stack's state. Its secrets are in the plugin protocol's form, not encrypted.
type Resource struct {
	URN     string     `json:"urn"`
	ID      string     `json:"id"`
	Inputs  doc.Object `json:"inputs"`
	Outputs doc.Object `json:"outputs"`
}

// Bag converts inputs or outputs to the plugin protocol's type.
func Bag(t *testing.T, values doc.Object) *structpb.Struct {
	bag, err := structpb.NewStruct(values)
	Must(t, err)
	return bag
}

// Placeholders maps a mark such as $DIR to the text that it stands for, which differs from run to run.
type Placeholders map[string]string

func (r Release) path(name string) string {
	return filepath.Join("testdata", "released", string(r), name+".yaml")
}

// Save writes a fixture. It puts in the placeholders while the fixture is JSON, where every string has quotes.
func (r Release) Save(t *testing.T, name string, fixture any, placeholders Placeholders) {
	text := JSON(t, fixture)
	for mark, value := range placeholders {
		text = strings.ReplaceAll(text, value, mark)
	}
	data, err := yaml.JSONToYAML([]byte(text))
	Must(t, err)
	Must(t, os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	Must(t, os.WriteFile(r.path(name), append([]byte("# Recorded from a release's binaries by the test's -record flag. Do not edit.\n"), data...), 0o644))
}

// Load reads a fixture.
func (r Release) Load(t *testing.T, name string, fixture any, placeholders Placeholders) {
	data, err := os.ReadFile(r.path(name))
	Must(t, err)
	data, err = yaml.YAMLToJSON(data)
	Must(t, err)
	for mark, value := range placeholders {
		data = bytes.ReplaceAll(data, []byte(mark), []byte(value))
	}
	Must(t, json.Unmarshal(data, fixture))
}
