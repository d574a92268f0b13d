package apply

import (
	"context"
	"encoding/json"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

func (j Job) stamp(ref object.Ref, creating bool) *plan.Stamp {
	return &plan.Stamp{Token: j.Source.Token(ref), Origin: j.Source.Origin(), At: j.Began.UnixMilli(), Creating: creating}
}

// mayBlameJournal reports whether a write could have been refused for its journal annotation alone: by a
// policy on annotations, or because they are at their size limit. The write is then sent again without it.
func mayBlameJournal(err error) bool {
	fault := cluster.FaultOf(err)
	return fault == cluster.Rejected || fault == cluster.Invalid
}

func (j Job) warnOfNoJournal() {
	j.Report.Warn("the server accepted the write only without the annotation " + journal.Prefix +
		"*, so a run that is killed in such a write may need mending by hand")
}

// storeNotes writes journal entries, each as its own manager, and changes nothing else.
func storeNotes(ctx context.Context, r cluster.Resource, live doc.Object, notes []journal.Entry) error {
	for _, note := range notes {
		patch, err := json.Marshal(doc.Object{"metadata": doc.Object{
			"resourceVersion": object.ResourceVersion(live), "annotations": doc.Object{journal.Key(note.Manager): note.Encode()},
		}})
		if err != nil {
			return err
		}
		if live, err = r.Merge(ctx, object.RefOf(live), patch, cluster.Write{Manager: note.Manager}); err != nil {
			return err
		}
	}
	return nil
}
