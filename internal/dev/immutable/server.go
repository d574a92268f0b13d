package main

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"tenon/internal/dev/samples"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
)

// An outcome is the server's answer to one change.
type outcome string

const (
	// accepted means that the field can change.
	accepted outcome = "accepted"
	// refused means that the server objects to the update for a reason that it does not give for a create.
	refused outcome = "refused"
	// undone means that an update keeps the old value without an error, although a create takes the new one.
	undone outcome = "undone"
	// noChange means that the field's default or a disabled feature made the two objects the same.
	noChange outcome = "no change"
	// invalid means that the made-up value is wrong for a create too, and that the update met no other objection.
	invalid outcome = "invalid"
)

type result struct {
	samples.Change
	outcome outcome
}

type resource struct {
	name       string
	namespaced bool
}

// A server is the sandbox's API server.
type server struct {
	version   string
	discovery *discovery.DiscoveryClient
	client    *dynamic.DynamicClient
	// resources holds the kinds whose objects can be created and updated.
	resources map[schema.GroupVersionKind]resource
}

func connect(config *rest.Config) (*server, error) {
	s := &server{
		discovery: discovery.NewDiscoveryClientForConfigOrDie(config), client: dynamic.NewForConfigOrDie(config),
		resources: map[schema.GroupVersionKind]resource{},
	}
	version, err := s.discovery.ServerVersion()
	if err != nil {
		return nil, err
	}
	s.version = version.GitVersion
	lists, err := s.discovery.ServerPreferredResources()
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"create", "update"}}, lists) {
		for _, r := range list.APIResources {
			s.resources[schema.FromAPIVersionAndKind(list.GroupVersion, r.Kind)] = resource{r.Name, r.Namespaced}
		}
	}
	return s, err
}

// saysImmutable matches the ways in which the server says so, for a value that is wrong for a create as well.
var saysImmutable = regexp.MustCompile(`immutable|may not (be )?(change|update)|updates to|Forbidden: (existing|only)`)

var dryRun = []string{metav1.DryRunAll}

// tryAll creates a sample, and tries each change to it.
func (s *server) tryAll(ctx context.Context, sample *unstructured.Unstructured) ([]result, error) {
	kind := sample.GroupVersionKind()
	namespace := metav1.NamespaceNone
	if s.resources[kind].namespaced {
		namespace = metav1.NamespaceDefault
	}
	client := s.client.Resource(kind.GroupVersion().WithResource(s.resources[kind].name)).Namespace(namespace)
	document, err := s.discovery.RESTClient().Get().AbsPath(samples.SchemaPath(sample.Object)).DoRaw(ctx)
	if err != nil {
		return nil, err
	}
	created, err := client.Create(ctx, sample, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	changes, err := samples.Changes(document, created.Object, 0)
	if err != nil {
		return nil, err
	}
	var results []result
	for _, c := range changes {
		r, err := try(ctx, client, c)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.At, err)
		}
		results = append(results, r)
	}
	return results, nil
}

// try sends a change as an update. If that does not work it sends it as a create too, which tells a value that
// cannot be changed from one that is simply wrong.
func try(ctx context.Context, client dynamic.ResourceInterface, c samples.Change) (result, error) {
	changed := &unstructured.Unstructured{Object: doc.Clone(c.After)}
	var updated *unstructured.Unstructured
	var updateErr error
	for updated == nil && (updateErr == nil || apierrors.IsConflict(updateErr)) { // controllers write the sample too
		live, err := client.Get(ctx, changed.GetName(), metav1.GetOptions{})
		if err != nil {
			return result{}, err
		}
		changed.Object["metadata"] = live.Object["metadata"]
		updated, updateErr = client.Update(ctx, changed, metav1.UpdateOptions{DryRun: dryRun})
	}
	isAsBefore := func(u *unstructured.Unstructured) bool {
		return reflect.DeepEqual(c.At.Get(u.Object), c.At.Get(c.Before))
	}
	if updateErr == nil && !isAsBefore(updated) {
		return result{c, accepted}, nil
	}

	changed.Object["metadata"] = doc.Object{"name": changed.GetName() + "-new"}
	created, createErr := client.Create(ctx, changed, metav1.CreateOptions{DryRun: dryRun})
	if updateErr == nil {
		if createErr == nil && !isAsBefore(created) && c.Verb != "remove" { // a new object may get another generated value
			return result{c, undone}, nil
		}
		return result{c, noChange}, nil
	}
	if createErr == nil {
		return result{c, refused}, nil
	}
	for _, cause := range cluster.Causes(updateErr) {
		if saysImmutable.MatchString(cause.Message) && !slices.Contains(cluster.Causes(createErr), cause) {
			return result{c, refused}, nil
		}
	}
	return result{c, invalid}, nil
}
