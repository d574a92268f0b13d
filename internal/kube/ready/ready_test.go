package ready_test

import (
	"testing"
	"time"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/ready"
)

func kind(apiVersion, kind string) func(string) string {
	return func(rest string) string {
		return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: x, uid: u, generation: 2}, " + rest + "}"
	}
}

func TestJudge(t *testing.T) {
	deployment, statefulSet, daemonSet := kind("apps/v1", "Deployment"), kind("apps/v1", "StatefulSet"), kind("apps/v1", "DaemonSet")
	job, pod, service, claim := kind("batch/v1", "Job"), kind("v1", "Pod"), kind("v1", "Service"), kind("v1", "PersistentVolumeClaim")
	crd := kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
	const (
		two      = "spec: {replicas: 2, progressDeadlineSeconds: 600, selector: {matchLabels: {a: x}}, template: {spec: {containers: [{name: c, image: new}]}}}, "
		deadline = two + "status: {observedGeneration: 2, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}"
		selects  = "spec: {selector: {a: x}}"
	)
	invalid := func(image string) ready.Surroundings {
		return ready.Surroundings{Pods: []doc.Object{Parse(t, `{metadata: {name: p, labels: {a: x}}, spec: {containers: [{name: c, image: `+image+`}]},
			status: {containerStatuses: [{name: c, state: {waiting: {reason: InvalidImageName}}}]}}`)}}
	}
	endpoints := func(owner, list string) ready.Surroundings {
		return ready.Surroundings{EndpointSlices: []doc.Object{Parse(t, "{metadata: {ownerReferences: [{uid: "+owner+"}]}, endpoints: ["+list+"]}")}}
	}
	none := ready.Surroundings{}

	for _, c := range []struct {
		obj    string
		around ready.Surroundings
		want   ready.State
		reason string
	}{
		{deployment(two + "status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2}"), none, ready.Ready, ""},
		{deployment(two + "status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2}"), none, ready.Waiting, "not seen"},
		{deployment(two + "status: {observedGeneration: 2, replicas: 3, updatedReplicas: 2, availableReplicas: 2}"), none, ready.Waiting, "1 old"},
		{deployment(two + "status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 1}"), none, ready.Waiting, "1 of 2"},
		{deployment("spec: {replicas: 0}, status: {observedGeneration: 2}"), none, ready.Ready, ""},
		{deployment("spec: {replicas: 2, paused: true}, status: {observedGeneration: 2}"), none, ready.Ready, ""},
		{deployment(deadline), none, ready.Failed, "ProgressDeadlineExceeded"},
		{deployment(deadline), ready.Surroundings{TimeoutSeconds: 900}, ready.Waiting, "0 of 2"},
		{deployment(two + "status: {observedGeneration: 1, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}"), none, ready.Waiting, "not seen"},
		{deployment(two + "status: {observedGeneration: 2}"), invalid("new"), ready.Failed, "pod p: container c: InvalidImageName"},
		{deployment(two + "status: {observedGeneration: 2}"), invalid("old"), ready.Waiting, "pod p"},
		{statefulSet(two + "status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 2}"), none, ready.Waiting, "1 of 2"},
		{statefulSet("spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}}, status: {observedGeneration: 2, updatedReplicas: 1, availableReplicas: 2}"), none, ready.Ready, ""},
		{statefulSet("spec: {replicas: 2, updateStrategy: {type: OnDelete}}, status: {observedGeneration: 2, availableReplicas: 2}"), none, ready.Ready, ""},
		{daemonSet("status: {observedGeneration: 2, desiredNumberScheduled: 2, updatedNumberScheduled: 1, numberAvailable: 2}"), none, ready.Waiting, "1 of 2"},
		{daemonSet("status: {observedGeneration: 2}"), none, ready.Ready, ""},
		{job("status: {active: 1}"), none, ready.Waiting, "1 pods active"},
		{"{apiVersion: batch/v1, kind: Job, metadata: {deletionTimestamp: now}, status: {conditions: [{type: Complete, status: 'True'}]}}", none, ready.Ready, ""},
		{"{apiVersion: batch/v1, kind: Job, metadata: {deletionTimestamp: now}, status: {active: 1}}", none, ready.Failed, "being deleted"},
		{job("spec: {suspend: true}"), none, ready.Ready, ""},
		{job("spec: {suspend: true, completions: 1}"), ready.Surroundings{ToCompletion: true}, ready.Waiting, "suspended"},
		{job("spec: {suspend: true}"), ready.Surroundings{AsHelm: true}, ready.Waiting, "suspended"},
		{deployment(deadline), ready.Surroundings{Before: Parse(t, deployment(deadline))}, ready.Waiting, "0 of 2"},
		{deployment(deadline), ready.Surroundings{Before: Parse(t, deployment(deadline)), Waited: time.Hour}, ready.Failed, "ProgressDeadlineExceeded"},
		{job("status: {conditions: [{type: Failed, status: 'True', reason: PodFailurePolicy}]}"), none, ready.Failed, "PodFailurePolicy"},
		{pod("status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]}"), none, ready.Waiting, "Unschedulable"},
		{pod("status: {phase: Failed, reason: Evicted}"), none, ready.Failed, "Evicted"},
		{pod("status: {phase: Succeeded}"), none, ready.Ready, ""},
		{service(selects), none, ready.Waiting, "not been listed"},
		{service(selects), endpoints("a-namesake", ""), ready.Waiting, "not been listed"},
		{service(selects), endpoints("u", ""), ready.Ready, ""},
		{service(selects), endpoints("u", "{conditions: {ready: false}}"), ready.Waiting, "none of its 1"},
		{service(selects), endpoints("u", "{conditions: {ready: false}}, {conditions: {ready: true}}"), ready.Ready, ""},
		{service("spec: {type: LoadBalancer}"), none, ready.Waiting, "no address"},
		{claim("status: {phase: Pending}"), none, ready.Waiting, "Pending"},
		{crd("status: {}"), none, ready.Waiting, "established"},
		{crd("status: {conditions: [{type: NamesAccepted, status: 'False', reason: KindConflict}]}"), none, ready.Failed, "KindConflict"},
		{kind("networking.k8s.io/v1", "Ingress")(""), none, ready.Waiting, "address"},
		{kind("example.com/v1", "Deployment")("spec: {replicas: 2}"), none, ready.Ready, ""},
	} {
		v := ready.Judge(Parse(t, c.obj), c.around)
		Equal(t, c.obj, v.State, c.want)
		Mentions(t, v.Reason, c.reason)
	}
}

func TestWaitFor(t *testing.T) {
	obj := Parse(t, `{metadata: {generation: 2}, status: {phase: Up, count: 3, off: false, conditions: [
		{type: Ready, status: "True"}, {type: Old, status: "True", observedGeneration: 1}, {type: Busy, status: "False"}]}}`)
	for text, want := range map[string]ready.State{
		"condition=ready":                    ready.Ready,
		"condition=Busy=false":               ready.Ready,
		"condition=Busy":                     ready.Waiting,
		"condition=Old":                      ready.Waiting,
		"condition=Absent":                   ready.Waiting,
		"jsonpath={.status.count}=3":         ready.Ready,
		"jsonpath={$.status.phase}":          ready.Ready,
		"jsonpath={.status.absent}":          ready.Waiting,
		"jsonpath={ .status.phase }=Up":      ready.Ready,
		"jsonpath={\t$.status.phase\t}=Down": ready.Waiting,
		`jsonpath={ .status.conditions[?( @.type == "Busy" )].status }=False`: ready.Ready,
		"jsonpath={.status}=x": ready.Failed,
		`jsonpath={.status.conditions[?(@.type=="Busy")].status}=False`: ready.Ready,
		`["condition=Ready", "jsonpath={.status.phase}=Down"]`:          ready.Waiting,
	} {
		rule, err := ready.ParseWaitFor(text)
		Must(t, err)
		Equal(t, text, rule.Judge(obj).State, want)
	}
	for _, bad := range []string{"ready", "[]", "[1]", "condition=", "jsonpath=.status", "jsonpath={.a}=", "jsonpath={.a}!=b", "jsonpath={.[}", "jsonpath={ }", "jsonpath={ $ }"} {
		if _, err := ready.ParseWaitFor(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func FuzzParseWaitFor(f *testing.F) {
	for _, seed := range []string{"condition=Ready=False", "jsonpath={.status.conditions[?(@.type=='Ready')].status}=True", `["condition=A", "jsonpath={$..a}"]`} {
		f.Add(seed)
	}
	obj := Parse(f, "status: {conditions: [{type: Ready, status: 'True'}], a: [1, null]}")
	f.Fuzz(func(t *testing.T, text string) {
		rule, err := ready.ParseWaitFor(text)
		if (rule == nil) != (err != nil || text == "") {
			t.Fatalf("%q gives %d parts and %v", text, len(rule), err)
		}
		if v := rule.Judge(obj); (v.State == ready.Ready) != (v.Reason == "") {
			t.Fatalf("%q gives %+v", text, v)
		}
	})
}
