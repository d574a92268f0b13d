//go:build slow

package main

import (
	"io"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/sandbox/parts"
)

func TestAChartGoesThroughEveryStepInBothForms(t *testing.T) {
	var table strings.Builder
	Must(t, run(t.Context(), []string{"-namespace", "shop=market", "testdata/old", "testdata/new"}, &table, io.Discard))
	Mentions(t, strings.Join(strings.Fields(table.String()), " "),
		"shop 1.0.0 to 2.0.0 Chart 6 ok ok ok ok ok ok", "shop 1.0.0 to 2.0.0 Release 6 ok ok ok ok ok ok")
}

// The helm command stands in for the provider here, and then for one that has got things wrong.
func TestTheChecksFindWhatIsWrong(t *testing.T) {
	ctx := t.Context()
	Must(t, rig.UseParts(ctx, parts.Etcd, parts.Kubernetes, parts.Pulumi, parts.Helm))
	charts, err := findCharts("testdata/old", "testdata/new")
	Must(t, err)
	trial, stop, err := newTrial(ctx, charts[0], asRelease)
	Must(t, err)
	defer stop()
	_, err = rig.Output(trial.command(ctx, "helm", "install", "shop", trial.old.folder, "--namespace=shop", "--values", trial.old.values))
	Must(t, err)
	Must(t, trial.render(ctx))
	Must(t, trial.checkCluster(ctx, 1))
	Mentions(t, trial.checkHooks(ctx, "upgrade"), "the upgrade hook configmaps shop/pre-upgrade has not run", "the hook configmaps shop/post-install has run")

	_, _, err = trial.drift(ctx)
	Must(t, err)
	trial.source = trial.next
	Must(t, trial.render(ctx))
	Mentions(t, trial.checkCluster(ctx, 2), "image is changed-by-hand, and Helm renders shop:2", "env[0].name is OLD", "description is Edition 1",
		`services "web" not found`, "configmaps shop/only-old is in the cluster", "revision 2")
}
