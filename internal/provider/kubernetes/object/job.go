package object

import (
	"context"
	"strconv"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/await"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// job describes work on a declared object. stored is zero for a new resource.
func (o *Object) job(declared doc.Object, stored state.State) (apply.Job, error) {
	if o.run.Cluster == nil {
		return apply.Job{}, o.run.NoCluster
	}
	options, err := o.options(declared)
	return apply.Job{
		Cluster: o.run.Cluster, Report: o.req.Log, Scope: o.scope(), Writer: o.writer(), Source: o.run.Source(o.req), Manager: managerOf(declared, stored),
		Options: options, Secrets: o.req.News.Secrets, StoredSecrets: o.req.Outputs.Secrets,
		Annotate: resource.AnnotateHint(o.req.URN), Began: time.Now(), Timeout: o.timeout(declared),
		ConfirmAbsence: func(ctx context.Context) error { return o.run.ConfirmAbsence(ctx, stored.Cluster) },
		Holder:         stored.Holder, FreshSchema: o.run.Record.CRDWrites.Has(object.RefOf(declared).GroupKind), Redeclared: o.run.Redeclared.Get,
		Released: func(ctx context.Context, live doc.Object) (doc.Object, error) {
			return o.run.Released(ctx, o.req, live)
		},
	}, err
}

func (o *Object) writer() apply.Writer {
	var writer apply.Writer = apply.ServerSide{}
	if o.run.Settings.ClientSide && !o.isPatch() {
		writer = apply.ClientSide{}
	}
	if o.req.Preview {
		return apply.DryRun{Writer: writer}
	}
	return writer
}

func (o *Object) waiter(declared doc.Object) await.Waiter {
	around := ready.Surroundings{AllKinds: o.run.Settings.AwaitAll, Rows: o.run.Settings.HealthRows}
	return await.Waiter{Cluster: o.run.Cluster, Report: o.req.Log, Timeout: o.timeout(declared), Around: around}
}

func (o *Object) options(declared doc.Object) (plan.Options, error) {
	options, err := o.run.Settings.Options(declared, o.req.IgnoreChanges)
	if o.run.Record.Rollbacks.Has(o.token()) {
		options.Yield = plan.YieldAll
	}
	return options, err
}

func managerOf(declared doc.Object, stored state.State) string {
	if name := object.Annotation(declared, plan.ManagerAnnotation); name != "" {
		return name
	}
	return stored.Memory.Manager
}

func (o *Object) timeout(declared doc.Object) time.Duration {
	if o.req.Timeout > 0 {
		return o.req.Timeout
	}
	n, _ := strconv.Atoi(object.Annotation(declared, plan.TimeoutAnnotation)) // check has warned of junk
	return time.Duration(max(n, 0)) * time.Second
}
