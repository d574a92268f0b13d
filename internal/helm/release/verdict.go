package release

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/resize"
	"tenon/internal/parallel"
)

// This file tells a dry run's refusal that the real write will meet too from one that the rest of the run may cure.

// A verdict is what a refusal says about the real write.
type verdict int

const (
	// passes means that the run is known to bring what is lacking.
	passes verdict = iota
	doubtful
	fails
)

// judge returns a SureFailure if the server would refuse some object or hook, and otherwise warns of those that it could not check.
func (p *previewer) judge(findings []Finding, hooks []member) error {
	if p.Options.CreateNamespace && !p.isUpgrade {
		p.namespaces = append(p.namespaces, p.Namespace)
	}
	for _, f := range findings {
		if kind, isCRD := object.DefinedKind(f.Declared); isCRD && (f.Live == nil || len(f.Plan.Changes) > 0) {
			p.changing[kind] = true
		} else if f.Ref.GroupKind == kinds.Namespace {
			p.namespaces = append(p.namespaces, f.Ref.Name)
		}
	}
	tried := slices.Concat(findings, make([]Finding, len(hooks)))
	for _, m := range hooks {
		if kind, isCRD := object.DefinedKind(m.Rendered); isCRD {
			p.changing[kind] = true
		} else if m.Ref.GroupKind == kinds.Namespace {
			p.namespaces = append(p.namespaces, m.Ref.Name)
		}
	}
	parallel.Each(hooks, func(i int, m member) error {
		f := Finding{Name: "the hook " + nameIn(p.sides().now, m.Rendered), Declared: m.Body(), member: m}
		// A hook's namesake is deleted before it runs, and its account is usually a hook too.
		if err := p.tryCreate(m, f.Declared); cluster.FaultOf(err) != cluster.NoServiceAccount {
			f.Err = err
		}
		tried[len(findings)+i] = f
		return nil
	})
	verdicts := make([]verdict, len(tried))
	parallel.Each(tried, func(i int, f Finding) error {
		verdicts[i], tried[i].Err = p.verdictOn(f)
		return nil
	})
	lines := map[verdict][]string{}
	for i, f := range tried {
		if verdicts[i] != passes {
			lines[verdicts[i]] = append(lines[verdicts[i]], f.Name+": "+f.Err.Error())
		}
	}
	if unsure := lines[doubtful]; len(unsure) > 0 {
		const most = 3
		if len(unsure) > most {
			unsure = append(unsure[:most], fmt.Sprintf("and %d more", len(unsure)-most))
		}
		p.Report.Warn(listed("the server could not confirm this change; as things stand, `pulumi up` would say:", unsure, ""))
	}
	if len(lines[fails]) > 0 {
		return SureFailure{p.fail(errors.New(listed("the server refuses these objects of the chart:", lines[fails], "Correct the values or the chart. Nothing was changed.")))}
	}
	return nil
}

// tryCreate returns the server's objection to an object, other than that it exists.
func (p *previewer) tryCreate(m member, obj doc.Object) error {
	job := p.job(m, apply.ClientSide{})
	job.Lenient = true
	if trial := job.TryCreate(p.ctx, obj, nil); !trial.Works {
		return trial.Answer
	}
	return nil
}

// verdictOn may send one more dry run, and returns the error that its verdict rests on.
func (p *previewer) verdictOn(f Finding) (verdict, error) {
	kind, fault, isRefused := f.Ref.GroupKind, cluster.FaultOf(f.Err), cluster.AdmissionOf(f.Err) == cluster.ContentRefused
	_, isResizeRefused := errors.AsType[*resize.RefusalError](f.Err)
	switch {
	case isResizeRefused:
		return fails, f.Err
	case f.Err == nil, (p.changing[kind] || p.IsComing(object.Ref{GroupKind: kind})) && (isRefused || errors.Is(f.Err, cluster.ErrNotThereYet)):
		return passes, nil
	case fault == cluster.NotServed && kinds.BuiltIn(kind.Group):
		return fails, f.Err
	case p.remakes && !kinds.BuiltIn(kind.Group): // its CRD may be another by then
	case fault == cluster.NoServiceAccount && !p.isUpgrade:
		return passes, nil
	case fault == cluster.NotFound && f.Ref.Namespace != "":
		// The server looks for the namespace before it looks at the object, so the content is checked in one that exists.
		elsewhere := doc.Overlay(f.Declared, doc.Object{"metadata": doc.Object{"namespace": metav1.NamespaceDefault}})
		if err := p.tryCreate(f.member, elsewhere); cluster.AdmissionOf(err) == cluster.ContentRefused {
			return fails, err
		}
		if slices.Contains(p.namespaces, f.Ref.Namespace) || p.IsComing(object.Ref{GroupKind: kinds.Namespace, Name: f.Ref.Namespace}) {
			return passes, nil
		}
	case isRefused && f.Live != nil && (p.remakes || f.was == nil):
		// The object may have been deleted by then.
		if err := p.tryCreate(f.member, f.Declared); cluster.AdmissionOf(err) == cluster.ContentRefused {
			return fails, err
		}
	case isRefused:
		return fails, f.Err
	}
	return doubtful, f.Err
}

// checkServed returns an error, before anything is written, if the cluster lacks a kind that the release does not bring itself.
func (s *session) checkServed(target, crds []member) error {
	brought := map[schema.GroupKind]bool{}
	for _, m := range slices.Concat(target, crds) {
		kind, _ := object.DefinedKind(m.Rendered)
		brought[kind] = true
	}
	return cmp.Or(parallel.Each(target, func(_ int, m member) error {
		if _, err := s.Cluster.Resource(s.ctx, m.GVK); err != nil && !brought[m.Ref.GroupKind] {
			return fmt.Errorf("%s: %w", m.Ref, err)
		}
		return nil
	})...)
}
