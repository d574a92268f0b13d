// Package released keeps the state that a released version of Tenon wrote as test fixtures, so that tests can
// show that today's providers still open it. It runs that version's binaries to record the fixtures.
package released

import (
	"bufio"
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/sandbox/parts"
)

var binaries = flag.String("record", "", "record the fixtures again with the release whose binaries are in this `folder` (an absolute path)")

// Recording reports whether the test was asked to write its fixtures before it reads them.
func Recording() bool { return *binaries != "" }

// Provider starts the release's binary of a provider, such as kubernetes. It runs until the test ends.
func Provider(t *testing.T, name string) pulumirpc.ResourceProviderClient {
	cmd := exec.CommandContext(t.Context(), filepath.Join(*binaries, parts.Executable("pulumi-resource-"+name)))
	out, err := cmd.StdoutPipe()
	Must(t, err)
	Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test's context has killed it
	port, err := bufio.NewReader(out).ReadString('\n')
	Must(t, err)
	conn, err := grpc.NewClient("127.0.0.1:"+strings.TrimSpace(port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	Must(t, err)
	t.Cleanup(func() { conn.Close() })
	return pulumirpc.NewResourceProviderClient(conn)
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

func path(name string) string { return filepath.Join("testdata", "firstrelease", name+".yaml") }

// Save writes a fixture. It puts in the placeholders while the fixture is JSON, where every string has quotes.
func Save(t *testing.T, name string, fixture any, placeholders Placeholders) {
	text := JSON(t, fixture)
	for mark, value := range placeholders {
		text = strings.ReplaceAll(text, value, mark)
	}
	data, err := yaml.JSONToYAML([]byte(text))
	Must(t, err)
	Must(t, os.MkdirAll(filepath.Dir(path(name)), 0o755))
	Must(t, os.WriteFile(path(name), append([]byte("# Recorded from a release's binaries by the test's -record flag. Do not edit.\n"), data...), 0o644))
}

// Load reads a fixture.
func Load(t *testing.T, name string, fixture any, placeholders Placeholders) {
	data, err := os.ReadFile(path(name))
	Must(t, err)
	data, err = yaml.YAMLToJSON(data)
	Must(t, err)
	for mark, value := range placeholders {
		data = bytes.ReplaceAll(data, []byte(mark), []byte(value))
	}
	Must(t, json.Unmarshal(data, fixture))
}
