package release

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/memo"
)

// This file keeps the passwords and certificates that a release's templates generate. They are stored with each revision.

// render fills the draft in. The error is not masked.
func (r Release) render(ctx context.Context, d *draft, last *Revision) (err error) {
	if !r.Settings.KeepGenerated {
		d.rendered, err = render.Render(ctx, d.chart, d.template)
		return err
	}
	d.rendered, d.kept, err = generated.Render(ctx, d.chart, d.template, last.generated(), r.finder(ctx, last))
	return err
}

// finder returns a function that gives the live object for a rendered one. If that is gone or may not be read, it gives the one of the last revision.
func (r Release) finder(ctx context.Context, last *Revision) func(doc.Object) (doc.Object, error) {
	var known memo.Memo[object.Ref, doc.Object]
	return func(rendered doc.Object) (doc.Object, error) {
		m := r.rules().Place(rendered)
		return known.Get(m.Ref, func() (doc.Object, error) {
			f := r.readEach(ctx, []member{m})[0]
			if f.err != nil && !cluster.FaultOf(f.err).Forbidden() {
				return nil, fmt.Errorf("reading a %s for the generated values that it has: %w", m.Ref.Kind, f.err)
			}
			if f.live == nil && last.Exists() {
				for _, old := range r.place(slices.Concat(r.objectsOf(last), last.hooks())) {
					if old.Ref == m.Ref {
						f.live = doc.Clone(old.Rendered)
						object.FoldStringData(f.live)
					}
				}
			}
			return f.live, nil
		})
	}
}

// renewals returns when each certificate in the revision's objects and hooks is past half its life.
func (v *Revision) renewals() map[string]time.Time {
	objects, _ := v.Objects() // a manifest that cannot be read has none
	isLarge := func(d manifest.Document) bool { return object.RefOf(d.Object).GroupKind == kinds.CRD }
	return generated.Renewals(manifest.Objects(slices.DeleteFunc(slices.Concat(objects, v.hooks()), isLarge)))
}

// Renewal returns when the first of the revision's certificates is past half its life, or zero if it has none.
func (v *Revision) Renewal() (first time.Time) {
	for _, due := range v.renewals() {
		if first.IsZero() || due.Before(first) {
			first = due
		}
	}
	return first
}

// MayGenerateCertificates reports whether a chart or its values name a function that makes one.
func MayGenerateCertificates(c fetch.Chart, values doc.Object) bool {
	return render.HasAnyWord(c, render.Template{Values: values}, render.CertificateFunctions...)
}

// RenewsCertificate reports whether an upgrade would replace a certificate that is past half its life. It
// would not replace one that the values give, or that the chart reads back from the cluster.
func (r Release) RenewsCertificate(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision) (bool, error) {
	due := last.renewals()
	if maps.DeleteFunc(due, func(_ string, at time.Time) bool { return time.Now().Before(at) }); len(due) == 0 {
		return false, nil
	}
	d, err := r.newDraft(c, values, last)
	if err != nil {
		return false, err
	} else if err := r.render(ctx, d, last); err != nil {
		return false, r.maskRenderError(ctx, d, err)
	}
	for certificate := range generated.Renewals(manifest.Objects(d.rendered.All())) {
		delete(due, certificate)
	}
	return len(due) > 0, nil
}
