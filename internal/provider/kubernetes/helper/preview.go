package helper

import (
	"context"
	"fmt"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/describe"
	"tenon/internal/provider/wire"
)

// PreviewDelete reports the hooks that Delete may run. Whether it does depends on how the rest of the run goes.
func (h Hooks) PreviewDelete(ctx context.Context) error {
	inputs, event := h.req.OldInputs.Object, map[string]hook.Event{onDelete: hook.PreDelete, before: hook.PostDelete}[h.role]
	labels := doc.String(inputs, "hooks", string(event))
	if labels == "" || !h.run.Settings.Helm.Hooks.Has(h.chart.Name()) {
		return nil
	}
	p := change.Plan{Object: "Chart " + h.chart.Name(), Action: change.None}
	p.Note(change.Warning, fmt.Sprintf("if all its objects go, these %s hooks run: %s", event, labels))
	h.req.Log.Plan(p)

	var stored payload
	if err := unpack(doc.String(inputs, "manifests"), &stored); err != nil {
		return err
	}
	var texts []any
	for _, text := range stored.Secrets {
		texts = append(texts, text)
	}
	secrets := wire.NewRedactor(wire.Document{Object: doc.Object{"texts": texts}, Secrets: []doc.Path{doc.Keys("texts")}})
	for _, one := range stored.Hooks[event] {
		h.req.Log.Plan(h.run.PlanHook(ctx, h.chart, doc.String(inputs, "release", "namespace"), describe.Declaration{Object: one}).Masked(secrets))
	}
	return nil
}
