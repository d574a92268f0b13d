package apply

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// CheckCreatable returns the server's objection to an object's content, if any.
// It is asked before the old object is deleted to make room, so the dry run uses
// another name, and what only the old object's presence causes is passed over.
func (j Job) CheckCreatable(ctx context.Context, declared doc.Object) error {
	r, err := j.Cluster.Resource(ctx, object.GVK(declared))
	if err != nil {
		return err
	}
	j.Writer, j.Manager = DryRun{j.Writer}, j.managerFor(declared)
	other := "tenon-" + strings.ToLower(rand.Text())[:8]
	_, err = j.Writer.create(ctx, j, r, doc.Overlay(declared, doc.Object{"metadata": doc.Object{"name": other}}))
	if !cluster.FaultOf(err).BadContent() || cluster.OnlyAllocationsClash(err) {
		return nil
	}
	return fmt.Errorf("its replacement would be refused, so it is left as it is: %s", strings.ReplaceAll(err.Error(), other, object.RefOf(declared).Name))
}
