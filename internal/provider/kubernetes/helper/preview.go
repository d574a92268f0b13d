package helper

import (
	"fmt"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/helm/hook"
)

// PreviewDelete reports the hooks that Delete may run. Whether it does depends on how the rest of the run goes.
func (h Hooks) PreviewDelete() {
	event := map[string]hook.Event{onDelete: hook.PreDelete, before: hook.PostDelete}[h.role]
	if labels := doc.String(h.req.OldInputs.Object, "hooks", string(event)); labels != "" && h.run.Settings.Helm.Hooks.Has(h.chart.Name()) {
		p := change.Plan{Object: "Chart " + h.chart.Name(), Action: change.None}
		p.Note(change.Warning, fmt.Sprintf("if all its objects go, these %s hooks run: %s", event, labels))
		h.req.Log.Plan(p)
	}
}
