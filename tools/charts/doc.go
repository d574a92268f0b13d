// Command charts takes Helm charts through a whole life, once as a Chart and once as a Release. It uses the real
// Pulumi CLI, a YAML program and a new sandbox each time, and gives the provider no setting that a step does not need.
//
//	go run ./tools/charts OLD-FOLDER NEW-FOLDER
//	go run ./tools/charts -only podinfo/Release -logs LOGS OLD-FOLDER NEW-FOLDER
//
// Each folder holds unpacked charts, and may have NAME.values.yaml beside one. The release and its namespace are named
// after the chart's folder, unless -namespace CHART=NAMESPACE is given. The tool prints one table. If a step fails, it
// also prints that step's output, and exits with 1.
//
// # Steps
//
//   - install deploys the old version. The cluster must match, and the install hooks must have run.
//   - unchanged previews, refreshes and previews again. Both previews must be empty.
//   - upgrade deploys the new version. The cluster must match, the upgrade hooks must have run, and the next preview
//     must be empty.
//   - mend changes one object and deletes another. After a refresh the preview must name both, and an update must
//     restore them with no new revision.
//   - move puts the other form in the resource's place. Every UID must survive, and only a new Release's install
//     hooks may run.
//   - destroy must run a Release's delete hooks and not a Chart's, and leave only what Helm would.
//
// The cluster matches if each object that `helm template` renders equals the live one, after a dry run has filled in
// its defaults, and if a listing of every kind finds nothing else. Values that differ between two renders are left out.
// The server's audit log shows which hooks were created, and that no preview or refresh wrote anything.
//
// No container runs, so a hook's Job succeeds without doing its work, and no operator or webhook of a chart acts.
// Objects and hooks with random names are not supported.
//
// # Results
//
// These charts pass every step in both forms. They are their projects' work, under Apache-2.0, and are not in this
// repository. The copies that were used lack their tests, and have stubs for remote dependencies that are off by
// default. None has delete hooks; the tool's own test chart has one for each event.
//
//	argo-cd                9.0.6 to 10.1.1     55 objects
//	cert-manager           1.19.6 to 1.21.1    46 objects, with crds.enabled
//	ingress-nginx          4.12.8 to 4.15.1    11 objects
//	istio-base             1.28.10 to 1.30.3   17 objects, with global.istioNamespace
//	istiod                 1.28.10 to 1.30.3   17 objects, with -namespace istiod=istio-system
//	kube-prometheus-stack  79.12.0 to 88.5.3   127 objects, with Grafana 10.5 and the webhooks' failurePolicy: Ignore
//	podinfo                6.14.1              2 objects
package main
