package restart_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/restart"
)

func TestReadsFindsEachWayToReadData(t *testing.T) {
	const pod = `{
		imagePullSecrets: [{name: pull}],
		volumes: [{configMap: {name: volume}}, {secret: {secretName: volume, optional: true}}, {emptyDir: {}},
			{projected: {sources: [{configMap: {name: projected}}, {secret: {name: projected}}, {downwardAPI: {}}]}}],
		initContainers: [{envFrom: [{configMapRef: {name: init, optional: true}}, {secretRef: {name: init}}]}],
		containers: [{env: [{value: x}, {valueFrom: {configMapKeyRef: {name: init}}}, {valueFrom: {secretKeyRef: {name: key}}}]}]}`
	var found []string
	for _, r := range restart.Reads(Parse(t, "{apiVersion: apps/v1, kind: DaemonSet, metadata: {namespace: shop}, spec: {template: {spec: "+pod+"}}}")) {
		if found = append(found, r.String()); r.IsOptional {
			found = append(found, "which is optional")
		}
	}
	Equal(t, "sources", found, []string{
		"ConfigMap shop/init", "ConfigMap shop/projected", "ConfigMap shop/volume",
		"Secret shop/init", "Secret shop/key", "Secret shop/projected", "Secret shop/volume", "which is optional",
	})
	for _, other := range []string{
		"{apiVersion: batch/v1, kind: Job, spec: {template: {spec: " + pod + "}}}",
		"{apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {spec: {template: {spec: " + pod + "}}}}}",
		"{apiVersion: v1, kind: Pod, spec: " + pod + "}",
		"{apiVersion: example.com/v1, kind: Deployment, spec: {template: {spec: " + pod + "}}}",
	} {
		Equal(t, other, restart.Reads(Parse(t, other)), []restart.Reference(nil))
	}
}

// planFor returns the plan for a Deployment of one pod, with a document laid over it, whose ConfigMap has changed.
func planFor(t *testing.T, more, live string, source restart.Source) restart.Plan {
	now := doc.Overlay(Parse(t, `{apiVersion: apps/v1, kind: Deployment,
		spec: {replicas: 1, template: {spec: {volumes: [{configMap: {name: app}}]}}}}`), Parse(t, more))
	source.Revision.At = 1000
	w := restart.Workload{Now: now, Last: now, Live: doc.Overlay(now, Parse(t, live))}
	return w.Plan(map[object.Ref]restart.Source{{GroupKind: kinds.ConfigMap, Name: "app"}: source})
}

func TestWhoRestarts(t *testing.T) {
	annotated := func(entries string) string { return "metadata: {annotations: {" + entries + "}}" }
	const on, off, reloader = `tenon/restartOnChange: "true", `, `tenon/restartOnChange: "false"`, `reloader.stakater.com/auto: "true"`
	for name, c := range map[string]struct {
		now, live string
		source    restart.Source
		restarts  bool
	}{
		"by default":                          {restarts: true},
		"not if the workload says no":         {now: annotated(off)},
		"not if its pod template does":        {now: "spec: {template: {" + annotated(off) + "}}"},
		"not if the source does":              {now: annotated(on), source: restart.Source{Choice: "false"}},
		"not under Reloader":                  {now: annotated(reloader)},
		"not if somebody has added Reloader":  {live: annotated("configmap.reloader.stakater.com/reload: app")},
		"if Reloader is turned off":           {now: annotated(`reloader.stakater.com/auto: "false"`), restarts: true},
		"on request, under Reloader too":      {now: annotated(on + reloader), restarts: true},
		"not for a mutable source":            {source: restart.Source{IsMutable: true}},
		"for a mutable source that wants one": {source: restart.Source{IsMutable: true, Choice: "true"}, restarts: true},
	} {
		Equal(t, name, planFor(t, c.now, c.live, c.source).Causes != nil, c.restarts)
	}
}

func TestWhatARestartMeans(t *testing.T) {
	for _, c := range []struct {
		now, live string
		want      restart.Effect
	}{
		{want: restart.Rolling},
		{now: "spec: {strategy: {type: Recreate}}", want: restart.Recreated},
		{now: "spec: {strategy: {rollingUpdate: {maxSurge: 0}}}", want: restart.Unavailable},
		{now: "spec: {replicas: 4, strategy: {rollingUpdate: {maxUnavailable: 100%}}}", want: restart.Unavailable},
		{now: "spec: {replicas: 4, strategy: {rollingUpdate: {maxUnavailable: 3}}}", want: restart.Rolling},
		{now: "spec: {replicas: 0, strategy: {type: Recreate}}", want: restart.NoPods},
		{now: "spec: {paused: true}", want: restart.Paused},
		{now: "kind: StatefulSet", want: restart.Unavailable},
		{now: "kind: StatefulSet", live: "spec: {replicas: 3}", want: restart.Rolling},
		{now: "{kind: StatefulSet, spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 1}}}}", want: restart.Partitioned},
		{now: "{kind: StatefulSet, spec: {replicas: 3, updateStrategy: {rollingUpdate: {maxUnavailable: 3}}}}", want: restart.Unavailable},
		{now: "{kind: DaemonSet, spec: {replicas: null, updateStrategy: {rollingUpdate: {maxUnavailable: 100%}}}}", want: restart.Unavailable},
		{now: "{kind: DaemonSet, spec: {replicas: null}}", want: restart.Rolling},
		{now: "{kind: DaemonSet, spec: {replicas: null, updateStrategy: {type: OnDelete}}}", want: restart.OnDelete},
	} {
		Equal(t, c.now+" "+c.live, planFor(t, c.now, c.live, restart.Source{}).Effect, c.want)
	}
}
