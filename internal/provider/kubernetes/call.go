package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// A call is one of the engine's requests about one resource, decoded.
type call struct {
	*Provider
	urn   urn.URN
	token state.Token
	// news are the program's inputs; oldInputs and outputs are what the engine has stored.
	news, oldInputs, outputs wire.Document

	preview       bool
	customTimeout time.Duration
	ignoreChanges []string

	redactor wire.Redactor
	log      *wire.Log
}

// A resource answers the verbs: a call does for one object on a cluster, and the others for the rest.
type resource interface {
	check(context.Context, naming) (wire.Document, []fault, error)
	diff(context.Context) (difference, error)
	create(context.Context) (outcome, error)
	update(context.Context) (outcome, error)
	read(ctx context.Context, id string) (outcome, error)
	delete(context.Context) error
}

// An outcome is a resource's new state. Beside an error, outputs mean that the
// failure was partial. After a read, none mean that the resource is gone.
type outcome struct {
	id              string
	outputs, inputs wire.Document
}

func (p *Provider) newCall(name string, news, oldInputs, outputs *structpb.Struct) (*call, error) {
	parsed, err := urn.Parse(name)
	if err != nil {
		return nil, err
	}
	c := &call{Provider: p, urn: parsed}
	if c.token, err = state.ParseToken(string(parsed.Type())); err != nil {
		return nil, err
	}
	var errs [3]error
	if c.isRelease() {
		c.news, errs[0] = wire.DecodeWithAssets(news)
	} else {
		c.news, errs[0] = wire.Decode(news)
	}
	c.oldInputs, errs[1] = wire.Decode(oldInputs)
	c.outputs, errs[2] = wire.Decode(outputs)
	c.openLog()
	return c, errors.Join(errs[:]...)
}

func (c *call) openLog() {
	c.news.Secrets = append(c.news.Secrets, object.SecretPaths(c.news.Object)...)
	c.redactor = wire.NewRedactor(c.news, c.oldInputs)
	c.log = c.Engine.Log(string(c.urn), c.redactor)
}

func (c *call) resource() resource {
	switch {
	case c.isRelease():
		return release{c}
	case c.token.IsList():
		return list{c}
	case c.settings.renderTo != "":
		return rendered{c}
	}
	return c
}

func (c *call) isRelease() bool { return c.token.String() == "kubernetes:helm.sh/v3:Release" }

// subject is the best description at hand of the object that the call is about.
func (c *call) subject() doc.Object {
	if c.news.Object["kind"] != nil {
		return c.news.Object
	}
	return c.outputs.Object
}

func (c *call) isPatch() bool { return c.token.IsPatchOf(doc.String(c.subject(), "kind")) }

func (c *call) stack() string { return state.StackName(string(c.urn.Project()), string(c.urn.Stack())) }

func (c *call) stored() (state.State, error) {
	return state.Decode(c.outputs.Object, c.oldInputs.Object)
}

// declared returns the program's object. One that the server once named from its generateName gets that name.
func (c *call) declared(stored state.State) doc.Object {
	declared := state.ToCluster(c.news.Object)
	if name := object.RefOf(stored.Live).Name; name != "" && isNameless(declared) {
		doc.Set(declared, name, "metadata", "name")
	}
	return declared
}

func isNameless(obj doc.Object) bool {
	return doc.At(obj, "metadata", "name") == nil && doc.At(obj, "metadata", "generateName") != nil
}

// context passes the server's warnings on to the user.
func (c *call) context(ctx context.Context) context.Context {
	return cluster.WithWarnings(ctx, func(text string) {
		if !c.settings.quietDeprecations || !strings.Contains(text, "deprecated") {
			c.log.Warn(text)
		}
	})
}

// options gathers the instructions for a declared object.
func (c *call) options(declared doc.Object) (plan.Options, error) {
	options, err := c.settings.options.Annotated(declared)
	options.MutableData = c.mutableData(declared)
	for _, text := range c.ignoreChanges {
		pattern, parseErr := field.ParsePattern(text)
		if parseErr != nil {
			return options, fmt.Errorf("ignoreChanges: %w", parseErr)
		}
		options.Ignore = append(options.Ignore, pattern)
	}
	return options, err
}

func (c *call) mutableData(declared doc.Object) bool {
	kind := object.RefOf(declared).GroupKind
	return kind == object.ConfigMap && c.settings.mutableConfigMaps || kind == object.Secret && c.settings.mutableSecrets
}

// job describes work on a declared object. stored is zero for a new resource.
func (c *call) job(declared doc.Object, stored state.State) (apply.Job, error) {
	if c.cluster == nil {
		return apply.Job{}, c.noCluster
	}
	options, err := c.options(declared)
	return apply.Job{
		Cluster: c.cluster, Report: c.log, Patch: c.isPatch(), Stack: c.stack(), Manager: managerOf(declared, stored),
		Options: options, Secrets: c.news.Secrets, Preview: c.preview, Timeout: c.timeout(declared),
		Holder: stored.Holder, FreshSchema: has(&c.crdWrites, object.RefOf(declared).GroupKind),
		ClientSide: c.settings.clientSide, Around: ready.Surroundings{AllKinds: c.settings.awaitAll},
	}, err
}

func managerOf(declared doc.Object, stored state.State) string {
	if name := object.Annotation(declared, plan.ManagerAnnotation); name != "" {
		return name
	}
	return stored.Memory.Manager
}

func (c *call) timeout(declared doc.Object) time.Duration {
	if c.customTimeout > 0 {
		return c.customTimeout
	}
	n, _ := strconv.Atoi(object.Annotation(declared, plan.TimeoutAnnotation)) // check has warned of junk
	return time.Duration(max(n, 0)) * time.Second
}

// fail words an error for the user: it names the object and shows no secret.
func (c *call) fail(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	if ref := object.RefOf(c.subject()); ref.Name != "" {
		text = ref.String() + ": " + text
	} else if c.isRelease() {
		text = release{c}.title() + ": " + text
	}
	return errors.New(c.redactor.Redact(text))
}

// finish clears the status line, and turns an error with outputs into a partial failure.
func (c *call) finish(o outcome, err error) error {
	c.log.Status("")
	if err == nil || o.outputs.Object == nil || c.preview {
		return c.fail(err)
	}
	if o.inputs.Object != nil {
		return wire.PartialFailure(c.fail(err), o.id, o.outputs, &o.inputs)
	}
	return wire.PartialFailure(c.fail(err), o.id, o.outputs, nil)
}
