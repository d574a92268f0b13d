package ready_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/ready"
)

func conditions(list string) string { return "status: {conditions: [" + list + "]}" }

func TestHealthOfCustomResources(t *testing.T) {
	const isReady, accepted = `{type: Ready, status: "True"}`, `{conditions: [{type: Accepted, status: "True", observedGeneration: %d}]}`
	widget, certificate := kind("example.com/v1", "Widget"), kind("cert-manager.io/v1", "Certificate")
	rollout, route := kind("argoproj.io/v1alpha1", "Rollout"), kind("gateway.networking.k8s.io/v1", "HTTPRoute")
	kustomization, bucket := kind("kustomize.toolkit.fluxcd.io/v1", "Kustomization"), kind("s3.services.k8s.aws/v1alpha1", "Bucket")
	collector := kind("opentelemetry.io/v1beta1", "OpenTelemetryCollector")
	current, earlier := fmt.Sprintf(accepted, 2), fmt.Sprintf(accepted, 1)

	for _, c := range []struct {
		obj    string
		want   ready.State
		reason string
	}{
		{widget(conditions(isReady)), ready.Ready, ""},
		{widget("status: {endpoint: here}"), ready.Ready, ""},
		{widget("spec: {}"), ready.Waiting, `no status yet (if its kind never gets one, add "Widget.example.com": {}`},
		{widget(conditions("")), ready.Waiting, "no status yet"},
		{widget("status: {observedGeneration: 1, conditions: [" + isReady + "]}"), ready.Waiting, "not seen"},
		{widget(`status: {observedGeneration: "1", conditions: [` + isReady + "]}"), ready.Waiting, "not seen"},
		{widget(`status: {observedGeneration: "2", conditions: [` + isReady + "]}"), ready.Ready, ""},
		{widget(conditions(`{type: Ready, status: "True", observedGeneration: "1"}`)), ready.Waiting, "not seen"},
		{widget(conditions(isReady + `, {type: Installed, status: "True", observedGeneration: 1}`)), ready.Ready, ""},
		{widget(conditions(isReady + `, {type: Synced, status: "False", reason: Denied, message: no access}`)), ready.Waiting, "Synced is False (Denied: no access)"},
		{widget(conditions(isReady + `, {type: Degraded, status: "True"}`)), ready.Waiting, "Degraded is True"},
		{widget(conditions(`{type: Available, status: Unknown}`)), ready.Waiting, "Available is Unknown"},
		{widget(conditions(`{type: Stalled, status: "True", message: bad spec}`)), ready.Failed, "bad spec"},
		{widget(conditions(`{type: Stalled, status: "True", observedGeneration: 1}`)), ready.Waiting, "not seen"},
		{widget("status: {phase: Provisioning, message: a moment}"), ready.Waiting, "status.phase is Provisioning; a moment"},
		{widget("status: {state: FAILED}"), ready.Waiting, "status.state is FAILED"},
		{widget(conditions(`{type: Installed, status: "True", observedGeneration: 1}`)), ready.Waiting, "not seen"},
		{widget(conditions(`{type: Progressing, status: "True"}`)), ready.Waiting, "Progressing"},
		{widget(conditions(`{type: Progressing, status: "True"}, {type: Available, status: "True"}`)), ready.Ready, ""},
		{"{apiVersion: v1, kind: ConfigMap, metadata: {deletionTimestamp: now}}", ready.Failed, "being deleted"},
		{kind("v1", "Namespace")("spec: {}"), ready.Waiting, "no status yet"},

		{certificate(conditions(isReady)), ready.Ready, ""},
		{certificate(conditions(isReady + `, {type: Issuing, status: "True"}`)), ready.Waiting, "Issuing is True"},
		{certificate("status: {revision: 1}"), ready.Waiting, "no condition Ready yet"},

		{kustomization(`status: {observedGeneration: 1, conditions: [{type: Ready, status: "False", message: no such path}]}`), ready.Waiting, "no such path"},
		{kustomization("spec: {suspend: true}, status: {observedGeneration: -1}"), ready.Suspended, "spec.suspend is true"},
		{kind("source.toolkit.fluxcd.io/v1", "HelmRepository")("spec: {type: oci}"), ready.Ready, ""},
		{kind("source.toolkit.fluxcd.io/v1", "HelmRepository")("spec: {type: default}"), ready.Waiting, "no status yet"},
		{kind("monitoring.coreos.com/v1", "ServiceMonitor")("spec: {}"), ready.Ready, ""},
		{kind("monitoring.coreos.com/v1", "Prometheus")(conditions("{type: Available, status: Degraded}")), ready.Waiting, "Available is Degraded"},

		{rollout(`status: {observedGeneration: "2", phase: Healthy}`), ready.Ready, ""},
		{rollout(`status: {observedGeneration: "1", phase: Healthy}`), ready.Waiting, "not seen"},
		{rollout(`status: {phase: Degraded, message: too slow}`), ready.Waiting, "status.phase is Degraded; too slow"},
		{rollout(`status: {phase: Degraded, abort: true}`), ready.Failed, "status.abort is true"},

		{route("spec: {parentRefs: [{}]}, status: {parents: [" + current + "]}"), ready.Ready, ""},
		{route("spec: {parentRefs: [{}]}, status: {parents: [" + earlier + ", " + current + "]}"), ready.Ready, ""},
		{route("spec: {parentRefs: [{}, {}]}, status: {parents: [" + earlier + ", " + current + "]}"), ready.Waiting, "not seen"},
		{route("spec: {parentRefs: [{}, {}]}, status: {parents: [" + current + "]}"), ready.Waiting, "1 of its 2 parentRefs"},
		{route(`status: {parents: [` + current + `, {conditions: [{type: Accepted, status: "False"}]}]}`), ready.Waiting, "Accepted is False"},

		{bucket(conditions(`{type: ACK.ResourceSynced, status: "True"}`)), ready.Ready, ""},
		{bucket(conditions(`{type: ACK.Terminal, status: "True", message: name taken}`)), ready.Failed, "name taken"},
		{collector("status: {scale: {statusReplicas: 2/2}}"), ready.Ready, ""},
		{collector("status: {scale: {statusReplicas: 1/2}}"), ready.Waiting, "statusReplicas is 1/2"},

		{kind("v1", "ConfigMap")("data: {}"), ready.Ready, ""},
		{"{apiVersion: apps/v1, kind: Deployment, spec: {}}", ready.Waiting, "no status yet"},
	} {
		v := ready.Judge(Parse(t, c.obj), ready.Surroundings{AllKinds: true})
		Equal(t, c.obj, v.State, c.want)
		Mentions(t, v.Reason, c.reason)
	}
}

// Each case has the form that the project's own API documentation gives it.
func TestOlderVersionsAndRarerStatesOfKnownKinds(t *testing.T) {
	gateway, rollout := kind("gateway.networking.k8s.io/v1beta1", "Gateway"), kind("argoproj.io/v1alpha1", "Rollout")
	machines, backup := kind("cluster.x-k8s.io/v1beta1", "MachineDeployment"), kind("k8s.mariadb.com/v1alpha1", "Backup")
	search, collector := kind("elasticsearch.k8s.elastic.co/v1", "Elasticsearch"), kind("opentelemetry.io/v1beta1", "OpenTelemetryCollector")
	const (
		isReady     = `conditions: [{type: Ready, status: "True"}]`
		isScheduled = `conditions: [{type: Scheduled, status: "True"}, {type: Ready, status: "True"}]`
		isAvailable = `conditions: [{type: Available, status: "True"}]`
		blueGreen   = "spec: {replicas: 1, strategy: {blueGreen: {}}}, status: {currentPodHash: a, updatedReplicas: 1, availableReplicas: 1, "
		fiveNodes   = "spec: {nodeSets: [{count: 3}, {count: 2}]}, status: {phase: Ready, health: green, "
	)
	for _, c := range []struct {
		obj    string
		want   ready.State
		reason string
	}{
		{gateway("status: {" + isScheduled + "}"), ready.Ready, ""},
		{gateway("status: {" + isScheduled + `, listeners: [{conditions: [{type: Detached, status: "True"}]}]}`), ready.Waiting, "Detached is True"},
		{kind("gateway.networking.k8s.io/v1beta1", "ReferenceGrant")("spec: {}"), ready.Ready, ""},
		{rollout(blueGreen + "activeSelector: a}"), ready.Ready, ""},
		{rollout(blueGreen + "activeSelector: b}"), ready.Waiting, "activeSelector is b"},
		{rollout("spec: {replicas: 0}, status: {currentPodHash: a}"), ready.Ready, ""},
		{kind("kyverno.io/v1", "Policy")("status: {ready: true}"), ready.Ready, ""},
		{kind("kyverno.io/v1", "Policy")(`status: {ready: true, conditions: [{type: Ready, status: "False"}]}`), ready.Waiting, "Ready is False"},
		{kind("karpenter.sh/v1beta1", "NodePool")("status: {resources: {cpu: '4'}}"), ready.Ready, ""},
		{kind("karpenter.sh/v1", "NodePool")("status: {resources: {cpu: '4'}}"), ready.Waiting, "no condition Ready"},
		{kind("karpenter.k8s.aws/v1beta1", "EC2NodeClass")("status: {amis: [{id: a}], subnets: [{id: b}], securityGroups: [{id: c}]}"), ready.Ready, ""},
		{collector("spec: {mode: daemonset}, status: {version: 0.120.0}"), ready.Ready, ""},
		{collector("spec: {mode: daemonset}, status: {version: 0.130.0, scale: {statusReplicas: 1/2}}"), ready.Waiting, "1/2"},

		{machines("spec: {replicas: 0}, status: {phase: Running}"), ready.Ready, ""},
		{machines("spec: {replicas: 2}, status: {phase: Running, replicas: 2, availableReplicas: 2, upToDateReplicas: 2}"), ready.Ready, ""},
		{machines("spec: {replicas: 2}, status: {phase: Running, replicas: 2, availableReplicas: 2}"), ready.Waiting, "is 0 of 2"},
		{kind("cluster.x-k8s.io/v1beta1", "Machine")(`status: {phase: Running, conditions: [{type: NodeHealthy, status: "False"}]}`), ready.Waiting, "NodeHealthy"},
		{kind("cluster.x-k8s.io/v1beta2", "Cluster")(`status: {phase: Provisioned, conditions: [{type: RollingOut, status: "True"}]}`), ready.Waiting, "RollingOut"},
		{kind("cluster.x-k8s.io/v1beta2", "Machine")(conditions(`{type: Paused, status: "True"}`)), ready.Suspended, "Paused is True"},
		{backup(conditions(`{type: Complete, status: "True", reason: JobFailed}`)), ready.Waiting, "JobFailed"},
		{backup(conditions(`{type: Complete, status: "False", reason: CronJobScheduled, message: Scheduled}`)), ready.Ready, ""},
		{backup(conditions(`{type: Complete, status: "False", reason: CronJobScheduled, message: Failed}`)), ready.Waiting, "Failed"},
		{search(fiveNodes + "availableNodes: 5}"), ready.Ready, ""},
		{search(fiveNodes + "availableNodes: 4}"), ready.Waiting, "status.availableNodes is 4 of 5"},
		{kind("postgresql.cnpg.io/v1", "Cluster")("spec: {instances: 3}, status: {phase: Cluster in healthy state, readyInstances: 1}"), ready.Waiting, "1 of 3"},
		{kind("monitoring.coreos.com/v1", "Prometheus")("status: {" + isAvailable + ", replicas: 2, updatedReplicas: 1}"), ready.Waiting, "1 of 2"},
		{kind("monitoring.coreos.com/v1", "Prometheus")("status: {" + isAvailable + "}"), ready.Ready, ""},
		{kind("rabbitmq.com/v1beta1", "RabbitmqCluster")("spec: {replicas: 0}"), ready.Suspended, "spec.replicas is 0"},
		{kind("kafka.strimzi.io/v1beta2", "KafkaConnector")("status: {" + isReady + ", connectorStatus: {connector: {state: FAILED}}}"), ready.Waiting, "FAILED"},
		{kind("kafka.strimzi.io/v1beta2", "KafkaTopic")(conditions(`{type: Unmanaged, status: "True"}`)), ready.Suspended, "Unmanaged"},
		{kind("image.toolkit.fluxcd.io/v1", "ImageRepository")("spec: {suspend: true}"), ready.Suspended, "spec.suspend"},
		{
			kind("cert-manager.io/v1", "Certificate")(conditions(`{type: Ready, status: "False"}, {type: Issuing, status: "False", message: the order has failed}`)),
			ready.Waiting, "the order has failed",
		},
	} {
		v := ready.Judge(Parse(t, c.obj), ready.Surroundings{AllKinds: true})
		if v.State != c.want || !strings.Contains(v.Reason, c.reason) {
			t.Errorf("%s: have %v, want %v with %q", c.obj, v, c.want, c.reason)
		}
	}
}

// Each case follows what the project's own controller writes, or leaves unwritten.
func TestSilentPausedAndFinalStatesOfKnownKinds(t *testing.T) {
	alert, export := kind("notification.toolkit.fluxcd.io/v1beta3", "Alert"), kind("services.k8s.aws/v1alpha1", "FieldExport")
	rebalance, request := kind("kafka.strimzi.io/v1beta2", "KafkaRebalance"), kind("cert-manager.io/v1", "CertificateRequest")
	machine := kind("cluster.x-k8s.io/v1beta1", "Machine")
	only := func(name string) string { return conditions("{type: " + name + `, status: "True"}`) }
	annotated := func(obj, annotation string) string {
		return strings.Replace(obj, "metadata: {", "metadata: {annotations: {"+annotation+"}, ", 1)
	}
	stalled := conditions(`{type: Stalled, status: "True"}, {type: Ready, status: "False", message: no such version}`)
	const unmanaged, paused = `eck.k8s.elastic.co/managed: "false"`, `crossplane.io/paused: "true"`

	for _, c := range []struct {
		obj    string
		want   ready.State
		reason string
	}{
		{alert("spec: {}"), ready.Ready, ""},
		{alert("spec: {suspend: true}"), ready.Suspended, "spec.suspend is true"},
		{kind("notification.toolkit.fluxcd.io/v1", "Provider")("spec: {suspend: false}"), ready.Ready, ""},
		{kind("notification.toolkit.fluxcd.io/v1beta2", "Provider")("spec: {}"), ready.Waiting, "no status yet"},
		{kind("notification.toolkit.fluxcd.io/v1", "Receiver")("spec: {}"), ready.Waiting, "no status yet"},
		{kind("source.toolkit.fluxcd.io/v1", "HelmChart")(stalled), ready.Waiting, "no such version"},
		{kind("source.toolkit.fluxcd.io/v1", "GitRepository")(stalled), ready.Failed, "Stalled is True"},

		{export("spec: {}"), ready.Ready, ""},
		{export(only("ACK.Recoverable")), ready.Waiting, "ACK.Recoverable is True"},
		{export(only("ACK.Terminal")), ready.Failed, "ACK.Terminal is True"},
		{kind("services.k8s.aws/v1alpha1", "IAMRoleSelector")("spec: {}"), ready.Ready, ""},
		{kind("core.cnrm.cloud.google.com/v1beta1", "ConfigConnector")("status: {healthy: false, errors: [no such account]}"), ready.Waiting, "no such account"},

		{kind("k8s.mariadb.com/v1alpha1", "PointInTimeRecovery")("status: {lastRecoverableTime: noon}"), ready.Ready, ""},
		{kind("k8s.mariadb.com/v1alpha1", "PhysicalBackup")("spec: {schedule: {suspend: true}}"), ready.Suspended, "spec.schedule.suspend is true"},
		{annotated(kind("elasticsearch.k8s.elastic.co/v1", "Elasticsearch")("spec: {}"), unmanaged), ready.Suspended, "managed'] is false"},
		{annotated(kind("kibana.k8s.elastic.co/v1", "Kibana")("spec: {}"), unmanaged), ready.Suspended, "managed'] is false"},

		{annotated(rebalance("spec: {}"), `strimzi.io/rebalance-template: "true"`), ready.Ready, ""},
		{rebalance("spec: {}"), ready.Waiting, "no status yet"},
		{rebalance(only("PendingProposal")), ready.Waiting, "PendingProposal is True"},
		{rebalance(only("ProposalReady")), ready.Ready, ""},
		{annotated(rebalance(only("ProposalReady")), `strimzi.io/rebalance-auto-approval: "true"`), ready.Waiting, "auto-approval"},
		{rebalance(only("Rebalancing")), ready.Waiting, "Rebalancing is True"},
		{rebalance(only("NotReady")), ready.Waiting, "NotReady is True"},
		{rebalance(only("Ready")), ready.Ready, ""},
		{rebalance(only("Stopped")), ready.Suspended, "Stopped is True"},
		{rebalance(only("ReconciliationPaused")), ready.Suspended, "ReconciliationPaused is True"},

		{request(conditions(`{type: Ready, status: "False", reason: Failed, message: the order has failed}`)), ready.Failed, "the order has failed"},
		{request(conditions(`{type: Ready, status: "False", reason: Pending}`)), ready.Waiting, "Pending"},
		{machine("status: {phase: Failed, failureReason: CreateError, failureMessage: no quota}"), ready.Failed, "no quota"},
		{machine("status: {phase: Provisioning, failureReason: CreateError, failureMessage: no quota}"), ready.Waiting, "no quota"},
		{kind("karpenter.sh/v1beta1", "NodePool")("spec: {}"), ready.Ready, ""},
		{kind("karpenter.sh/v1beta1", "NodePool")(conditions(`{type: Ready, status: "False"}`)), ready.Waiting, "Ready is False"},

		{annotated(kind("pkg.crossplane.io/v1", "Provider")("spec: {}"), paused), ready.Suspended, "paused"},
		{annotated(kind("pkg.crossplane.io/v1", "ProviderRevision")("spec: {}"), paused), ready.Suspended, "paused"},
	} {
		v := ready.Judge(Parse(t, c.obj), ready.Surroundings{AllKinds: true})
		if v.State != c.want || !strings.Contains(v.Reason, c.reason) {
			t.Errorf("%s: have %v, want %v with %q", c.obj, v, c.want, c.reason)
		}
	}
}

func TestWhatSurroundsACustomResource(t *testing.T) {
	state := func(obj string, around ready.Surroundings) ready.State {
		return ready.Judge(Parse(t, obj), around).State
	}
	bare := kind("example.com/v1", "Widget")("spec: {}")
	Equal(t, "not asked for", state(bare, ready.Surroundings{}), ready.Ready)
	Equal(t, "no place for a status", state(bare, ready.Surroundings{AllKinds: true, StatusIsOptional: true}), ready.Ready)

	invalid := kind("acid.zalan.do/v1", "postgresql")("status: {PostgresClusterStatus: Invalid}")
	around := ready.Surroundings{AllKinds: true, Before: Parse(t, invalid)}
	Equal(t, "a failure from before the write", state(invalid, around), ready.Waiting)
	around.Waited = time.Minute
	Equal(t, "a failure that lasts", state(invalid, around), ready.Failed)

	request := Parse(t, `{apiVersion: cert-manager.io/v1, kind: CertificateRequest, metadata: {name: x-1, ownerReferences: [{uid: u}]}, `+
		conditions(`{type: Ready, status: "False", message: no such issuer}`)+"}")
	certificate := Parse(t, kind("cert-manager.io/v1", "Certificate")(conditions(`{type: Ready, status: "False"}`)))
	Mentions(t, ready.Judge(certificate, ready.Surroundings{AllKinds: true, Children: []doc.Object{request}}).Reason, "CertificateRequest x-1", "no such issuer")
}

func TestEachKnownRowIsOneThatAUserCouldWrite(t *testing.T) {
	for _, rows := range []kinds.HealthRows{kinds.KnownHealth, {"*.example.com": kinds.ConventionalHealth}} {
		parsed, err := ready.ParseRows(doc.From(rows))
		Must(t, err)
		Equal(t, "rows", parsed, rows)
	}
}

func TestAUsersRows(t *testing.T) {
	rows, err := ready.ParseRows(Parse(t, `{Widget.example.com: {ready: "@.status.size == @.spec.size", failed: [condition=Broken]}, "*.cert-manager.io": {}}`))
	Must(t, err)
	judge := func(obj string) ready.Verdict {
		return ready.Judge(Parse(t, obj), ready.Surroundings{AllKinds: true, Rows: rows})
	}
	widget := kind("example.com/v1", "Widget")
	Equal(t, "grown", judge(widget("spec: {size: 2}, status: {size: 2}")), ready.Verdict{})
	Equal(t, "growing", judge(widget("spec: {size: 2}, status: {size: 1}")), ready.Verdict{State: ready.Waiting, Reason: "status.size is 1, spec.size is 2"})
	Equal(t, "broken", judge(widget(conditions(`{type: Broken, status: "True"}`))).State, ready.Failed)
	Equal(t, "in the place of Tenon's row", judge(kind("cert-manager.io/v1", "Issuer")("spec: {}")), ready.Verdict{})

	for text, complaint := range map[string]string{
		`{example.com/v1/Widget: {}}`:                        "must be a kind and its API group",
		`{Widget: {ready: condition=Ready}}`:                 "must be a kind and its API group",
		`{Widget.example.com: condition=Ready}`:              "with a map of tests",
		`{Widget.example.com: {raedy: []}}`:                  `"raedy" is none of`,
		`{Widget.example.com: {ready: [1]}}`:                 "ready must be text",
		`{Widget.example.com: {ready: "status.phase = Up"}}`: "is neither a test of a condition",
		`{Widget.example.com: {message: status.message}}`:    "is not a path",
	} {
		_, err := ready.ParseRows(Parse(t, text))
		Mentions(t, err, complaint)
	}
}

func TestTheLogIsThatOfTheContainerThatFailed(t *testing.T) {
	const fine, unready = "{name: proxy, ready: true, state: {running: {}}}", "{name: proxy, state: {running: {}}}"
	for status, want := range map[string]string{
		"containerStatuses: [" + unready + ", {name: app, state: {terminated: {exitCode: 1}}}]":                                                                            "-c app -n shop",
		"containerStatuses: [" + fine + ", {name: app, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}]":                             "-c app -n shop --previous",
		"initContainerStatuses: [{name: init, state: {terminated: {exitCode: 2}}}], containerStatuses: [{name: app, state: {waiting: {}}}]":                                "-c init -n shop",
		"phase: Failed, initContainerStatuses: [{name: side, state: {terminated: {exitCode: 143}}}], containerStatuses: [{name: app, state: {terminated: {exitCode: 1}}}]": "-c app -n shop",
		"containerStatuses: [" + fine + ", {name: app, state: {waiting: {reason: ErrImagePull}}}]":                                                                         "",
	} {
		pod := func(name, created string) doc.Object {
			return Parse(t, "{apiVersion: v1, kind: Pod, metadata: {name: "+name+", namespace: shop, creationTimestamp: '"+created+"', labels: {a: x}}, "+
				"spec: {initContainers: [{name: side, restartPolicy: Always}]}, status: {"+status+"}}")
		}
		job := Parse(t, kind("batch/v1", "Job")("spec: {selector: {matchLabels: {a: x}}}"))
		log, found := ready.FailedLog(job, []doc.Object{pod("a-first", "2020"), pod("b-last", "2021")})
		if Equal(t, status, found, want != ""); found {
			Equal(t, status, log.Command(), "kubectl logs b-last "+want)
		}
	}
}

func TestTheCulpritIsThePodThatCrashes(t *testing.T) {
	pod := func(name, status string) doc.Object {
		return Parse(t, "{apiVersion: v1, kind: Pod, metadata: {name: "+name+", labels: {a: x}}, status: {"+status+"}}")
	}
	pods := []doc.Object{
		pod("a", "conditions: [{type: PodScheduled, status: 'False'}]"),
		pod("b", "containerStatuses: [{name: c, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}]"),
		pod("c", "containerStatuses: [{name: c, state: {waiting: {reason: ContainerCreating}}}]"),
	}
	for _, obj := range []string{
		kind("apps/v1", "Deployment")("spec: {selector: {matchLabels: {a: x}}}"),
		kind("v1", "Service")("spec: {selector: {a: x}}"),
		kind("v1", "ReplicationController")("spec: {selector: {a: x}}"),
	} {
		log, _ := ready.FailedLog(Parse(t, obj), pods)
		Equal(t, obj, log.Command(), "kubectl logs b -c c --previous")
	}
}

func TestAReasonQuotesNoLog(t *testing.T) {
	reason := func(policy, why string) string {
		return ready.Judge(Parse(t, kind("v1", "Pod")("spec: {containers: [{name: c, terminationMessagePolicy: "+policy+"}]}, "+
			"status: {containerStatuses: [{name: c, state: {terminated: {exitCode: 1, reason: "+why+", message: some text}}}]}")), ready.Surroundings{}).Reason
	}
	Mentions(t, reason("File", "Error"), "some text")
	Mentions(t, reason("FallbackToLogsOnError", "StartError"), "some text")
	Equal(t, "reason", reason("FallbackToLogsOnError", "Error"), "container c exited with code 1 (Error)")
}

func TestWhenAStatusIsKnownToBeCurrent(t *testing.T) {
	for text, want := range map[string]bool{
		"{metadata: {generation: 1}, status: {phase: Ready}}":                          true,
		"{metadata: {generation: 2}, status: {phase: Ready}}":                          false,
		"{metadata: {generation: 2}, status: {observedGeneration: 1}}":                 false,
		"{metadata: {generation: 2}, status: {observedGeneration: '2'}}":               true,
		"{metadata: {generation: 2}, status: {conditions: [{observedGeneration: 2}]}}": true,
	} {
		Equal(t, text, ready.IsStatusCurrent(Parse(t, text)), want)
	}
}
