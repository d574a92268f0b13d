package awsnative_test

import (
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/schema"
	. "tenon/internal/dev/testbed"
	"tenon/internal/dev/trial"
	"tenon/internal/doc"
	"tenon/internal/provider/awsnative"
	"tenon/internal/provider/wire"
	"tenon/internal/sandbox/cloud"
	"tenon/internal/userdir"
)

// These tests run the provider, with the real AWS SDK, against the stand-in.

func TestMain(m *testing.M) {
	scratch, err := os.MkdirTemp("", "tenon-test-")
	if err != nil {
		panic(err)
	}
	os.Clearenv()
	for key, value := range map[string]string{
		"HOME": scratch, userdir.CacheSetting: scratch, "AWS_EC2_METADATA_DISABLED": "true", "PULUMI_SKIP_UPDATE_CHECK": "true",
		"AWS_ENDPOINT_URL": "http://127.0.0.1:1", // for any service that a test forgets to point at its stand-in
		"HTTPS_PROXY":      "http://127.0.0.1:1", // and for the test that sets no other endpoint
	} {
		os.Setenv(key, value)
	}
	code := m.Run()
	os.RemoveAll(scratch)
	os.Exit(code)
}

// endpoints points every service at one URL, which must be on loopback.
func endpoints(address string) (doc.Object, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	if host, err := netip.ParseAddr(parsed.Hostname()); err != nil || !host.IsLoopback() {
		return nil, fmt.Errorf("the tests talk to loopback only, not to %s", address)
	}
	return doc.Object{"cloudcontrol": address, "cloudformation": address, "sts": address, "ssm": address, "ec2": address, "s3": address, "lambda": address}, nil
}

// An account is one test's stand-in, with a provider for it.
type account struct {
	*cloud.Server
	t        *testing.T
	provider *awsnative.Provider
	messages trial.Messages
}

func start(t *testing.T, settings ...string) *account {
	t.Parallel()
	return open(t, settings...)
}

func open(t *testing.T, settings ...string) *account {
	server, err := cloud.Start()
	Must(t, err)
	t.Cleanup(server.Close)
	a := &account{Server: server, t: t}
	a.messages, err = trial.Listen(t.Context())
	Must(t, err)
	a.configure(settings...)
	return a
}

func (a *account) settings(entries ...string) doc.Object {
	urls, err := endpoints(a.URL)
	Must(a.t, err)
	return doc.Overlay(doc.Object{"region": "eu-west-1", "accessKey": "key", "secretKey": "secret", "endpoints": urls},
		Parse(a.t, "{"+strings.Join(entries, ", ")+"}"))
}

// configure starts a new run. Settings are entries of a YAML map.
func (a *account) configure(settings ...string) {
	var err error
	a.provider, err = trial.Configure(a.t.Context(), a.settings(settings...), a.messages)
	Must(a.t, err)
}

// A resource's programs are entries of a YAML map, in which {SECRET: v} is a secret.
type resource struct {
	*trial.Resource
	*account
	typeName string
}

func (a *account) resource(typeName string) resource {
	return a.named(typeName, "subject")
}

func (r resource) program(entries string) doc.Object {
	r.Provider = r.provider
	return Parse(r.t, "{"+strings.ReplaceAll(entries, "SECRET:", `"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", value:`)+"}")
}

func (r resource) tryUp(program string) error { return r.Up(r.t.Context(), r.program(program)) }

// up applies a program, and checks that it shows no diff afterwards, even after a refresh.
func (r resource) up(program string) {
	r.t.Helper()
	Must(r.t, r.Settle(r.t.Context(), r.program(program)))
}

func (r resource) refresh() {
	r.t.Helper()
	Must(r.t, r.Refresh(r.t.Context()))
}

func (r resource) wantDiff(program string, want ...string) {
	r.t.Helper()
	lines, err := r.Diff(r.t.Context(), r.program(program))
	Must(r.t, err)
	Equal(r.t, "diff", lines, want)
}

func (r resource) alter(model string) {
	r.Alter(r.typeName, r.ID, func(live doc.Object) {
		for key, v := range doc.Overlay(live, Parse(r.t, "{"+model+"}")) {
			if live[key] = v; v == nil {
				delete(live, key)
			}
		}
	})
}

func (r resource) desired() doc.Object { return r.Desired(r.typeName, r.ID) }

func (r resource) state() wire.Document {
	outputs, err := wire.Decode(r.Outputs)
	Must(r.t, err)
	return outputs
}

// wantPatch compares the last patch, as lines such as "replace /Version".
func (r resource) wantPatch(want ...string) {
	r.t.Helper()
	var lines []string
	if calls := r.Calls("UpdateResource", ""); len(calls) > 0 {
		var request struct{ PatchDocument string }
		var operations []doc.Object
		Must(r.t, json.Unmarshal([]byte(calls[len(calls)-1].Body), &request))
		Must(r.t, json.Unmarshal([]byte(request.PatchDocument), &operations))
		for _, operation := range operations {
			lines = append(lines, fmt.Sprint(operation["op"], " ", operation["path"]))
		}
	}
	Equal(r.t, "patch", lines, want)
}

// live returns the value at a path of what a read would return.
func (r resource) live(path ...string) any { return doc.At(r.Model(r.typeName, r.ID), path...) }

// column returns one property of each item of a live list, sorted.
func (r resource) column(list, property string) string {
	var values []string
	for _, item := range doc.List(r.live(list)) {
		values = append(values, fmt.Sprint(doc.At(item, property)))
	}
	slices.Sort(values)
	return strings.Join(values, " ")
}

// warnings previews a program, and returns what the provider said meanwhile.
func (r resource) warnings(program string) string {
	r.t.Helper()
	r.messages.Take()
	Must(r.t, r.Preview(r.t.Context(), r.program(program)))
	return strings.Join(r.messages.Take(), "\n")
}

// imported returns the same resource as another stack has it after an import.
func (r resource) imported() resource {
	r.t.Helper()
	other := r.named(r.typeName, "imported")
	other.ID = r.ID
	other.refresh()
	return other
}

func (a *account) named(typeName, name string) resource {
	return resource{trial.Declare(a.provider, schema.Token(typeName), name), a, typeName}
}

// setState replaces the stored inputs and outputs by those of another provider, or of an earlier release.
func (r resource) setState(inputs, outputs string) {
	r.Inputs, r.Outputs = wire.Document{Object: r.program(inputs)}.Encode(), wire.Document{Object: r.program(outputs)}.Encode()
}
