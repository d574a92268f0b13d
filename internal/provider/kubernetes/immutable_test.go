package kubernetes_test

import (
	"crypto/ed25519"
	"crypto/x509/pkix"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestAChangeToACSIDriversAttachRequiredReplacesIt(t *testing.T) {
	Since(t, "1.30", "a podInfoOnMount that can change")
	r := start(t).resource("storage.k8s.io/v1", "CSIDriver", "$NS.example.com")
	r.live = r.live.In("")
	r.up("spec: {attachRequired: true, volumeLifecycleModes: [Persistent], podInfoOnMount: false}")
	uid := r.live.UID()

	t.Log("a field that can change is updated in place, and dropping a default changes nothing")
	r.up("spec: {podInfoOnMount: true}")
	Equal(t, "UID and values", []any{r.live.UID(), r.live.At("spec podInfoOnMount"), r.live.At("spec attachRequired")}, []any{uid, true, true})

	for _, edit := range []struct {
		program, diff string
		want          bool
	}{
		{"spec: {podInfoOnMount: true, attachRequired: false}", "_REPLACE spec.attachRequired", false},
		{"spec: {podInfoOnMount: true}", "DELETE_REPLACE spec.attachRequired", true},
	} {
		Mentions(t, r.diff(edit.program), edit.diff)
		r.up(edit.program)
		Equal(t, "attachRequired, and whether the UID is the old one", []any{r.live.At("spec attachRequired"), r.live.UID() == uid}, []any{edit.want, false})
		r.settled(edit.program)
		uid = r.live.UID()
	}
}

func signingRequest(t *testing.T) string {
	_, key, err := ed25519.GenerateKey(nil)
	Must(t, err)
	request, err := cert.MakeCSR(key, &pkix.Name{CommonName: "test"}, nil, nil)
	Must(t, err)
	return base64.StdEncoding.EncodeToString(request)
}

// In each program, VALUE is first from and then to. The server shows that the change needs a new object, or does not.
func TestAnEditReplacesOnlyIfTheServerCannotMakeIt(t *testing.T) {
	t.Parallel()
	const (
		job     = "spec: {suspend: true, completionMode: Indexed, completions: 2, template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}, VALUE}"
		pod     = "spec: {schedulerName: none, containers: [{name: c, image: c}], VALUE}"
		devices = "{devices: {requests: [{name: a, exactly: {VALUE}}]}}"
		slice   = "spec: {pool: {name: a, generation: 1, resourceSliceCount: 1}, VALUE}"
	)
	since := map[string]string{
		"CSIStorageCapacity": "1.24", "os:": "1.24", "backoffLimitPerIndex": "1.29", "successPolicy": "1.31", "managedBy": "1.32",
		"IPAddress": "1.33", "resource.k8s.io/v1": "1.34", "VolumeAttributesClass": "1.34",
	}
	request := "spec: {request: " + signingRequest(t) + ", usages: [client auth], VALUE}"
	for _, c := range []struct {
		kind, program, from, to string
		replaces                bool
	}{
		{"apps/v1 ControllerRevision", "{revision: 1, data: {a: VALUE}}", "one", "two", true},
		{"apps/v1 ControllerRevision", "{revision: VALUE, data: {a: one}}", "1", "2", false},
		{"batch/v1 Job", job, "backoffLimitPerIndex: 1", "backoffLimitPerIndex: 2", true},
		{"batch/v1 Job", job, "managedBy: example.com/a", "managedBy: example.com/b", true},
		{"batch/v1 Job", job, "", "successPolicy: {rules: [{succeededCount: 1}]}", true},
		{"batch/v1 Job", job, "backoffLimit: 1", "backoffLimit: 2", false},
		{"certificates.k8s.io/v1 CertificateSigningRequest", request, "signerName: example.com/a", "signerName: example.com/b", true},
		{"networking.k8s.io/v1 IPAddress", "spec: {parentRef: {group: example.com, resource: widgets, name: VALUE}}", "a", "b", true},
		{"resource.k8s.io/v1 ResourceClaim", "spec: " + devices, "deviceClassName: a", "deviceClassName: b", true},
		{"resource.k8s.io/v1 ResourceClaim", "spec: " + devices, "deviceClassName: a", "deviceClassName: a, count: 1", false},
		{"resource.k8s.io/v1 ResourceClaim", "spec: " + devices, "deviceClassName: a, allocationMode: ExactCount", "deviceClassName: a", false},
		{"resource.k8s.io/v1 ResourceClaimTemplate", "spec: {spec: " + devices + "}", "deviceClassName: a", "deviceClassName: a, count: 2", true},
		{"resource.k8s.io/v1 ResourceSlice", slice, "allNodes: true, driver: a.example.com", "allNodes: true, driver: b.example.com", true},
		{"resource.k8s.io/v1 ResourceSlice", slice, "allNodes: true, driver: c.example.com", "allNodes: true, driver: c.example.com, devices: [{name: a}]", false},
		{"storage.k8s.io/v1 CSIDriver", "spec: {volumeLifecycleModes: [VALUE]}", "Persistent", "Persistent, Ephemeral", true},
		{"storage.k8s.io/v1 CSIStorageCapacity", "{storageClassName: VALUE}", "a", "b", true},
		{"storage.k8s.io/v1 CSIStorageCapacity", "{storageClassName: a, nodeTopology: {matchLabels: {zone: VALUE}}}", "a", "b", true},
		{"storage.k8s.io/v1 CSIStorageCapacity", "{storageClassName: a, capacity: VALUE}", "1Gi", "2Gi", false},
		{"storage.k8s.io/v1 VolumeAttachment", "spec: {attacher: example.com, nodeName: VALUE, source: {persistentVolumeName: a}}", "a", "b", true},
		{"storage.k8s.io/v1 VolumeAttributesClass", "{driverName: example.com, parameters: {speed: VALUE}}", "slow", "fast", true},
		{"v1 Pod", pod, "", "os: {name: linux}", true},
		{"v1 Pod", pod, "setHostnameAsFQDN: true", "setHostnameAsFQDN: false", true},
		{"v1 Pod", pod, "activeDeadlineSeconds: 9000", "activeDeadlineSeconds: 8000", false},
	} {
		apiVersion, kind, _ := strings.Cut(c.kind, " ")
		t.Run(kind+" "+c.to, func(t *testing.T) {
			for feature, oldest := range since {
				if strings.Contains(c.kind+" "+c.to, feature) {
					Since(t, oldest, feature)
				}
			}
			name := "$NS"
			if kind == "IPAddress" {
				name = "192.0.2.1"
			}
			r := start(t).resource(apiVersion, kind, name)
			doc.Set(r.identity, "true", "metadata", "annotations", "pulumi.com/skipAwait")
			from, to := strings.Replace(c.program, "VALUE", c.from, 1), strings.Replace(c.program, "VALUE", c.to, 1)
			r.up(from)
			before := r.state().Object
			r.live = r.live.In(doc.String(before, "metadata", "namespace"))
			if c.replaces && r.live.TryEdit("someone", to) == nil {
				Equal(t, "the spec after an update that the server did not refuse", r.live.At("spec"), before["spec"])
			}
			r.up(to)
			Equal(t, "replaced", r.live.UID() != doc.String(before, "metadata", "uid"), c.replaces)
			r.settled(to)
			r.destroy()
		})
	}
}

func TestAFieldsFirstValueReplacesNothing(t *testing.T) {
	t.Parallel()
	const (
		claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, VALUE}"
		// The annotation keeps the server from filling in the default class.
		classless = "metadata: {annotations: {volume.beta.kubernetes.io/storage-class: a}}\n" + claim
		volume    = "spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: example.com, volumeHandle: a, VALUE}}"
	)
	for _, c := range []struct{ kind, program, from, meanwhile, to, want string }{
		{"PersistentVolumeClaim", classless, "", "", "storageClassName: a", "kept"},
		{"PersistentVolumeClaim", classless, "", "storageClassName: a", "storageClassName: a", "kept"},
		{"PersistentVolumeClaim", classless, "", "storageClassName: a", "storageClassName: b", "refused"},
		{"PersistentVolumeClaim", claim, "storageClassName: a", "", "storageClassName: b", "replaced"},
		{"PersistentVolumeClaim", claim, "storageClassName: ''", "", "storageClassName: b", "replaced"},
		{"PersistentVolumeClaim", claim, "storageClassName: a", "", "storageClassName: a, volumeName: v", "kept"},
		{"PersistentVolumeClaim", claim, "storageClassName: a, volumeName: ''", "volumeName: v", "storageClassName: a, volumeName: v", "kept"},
		{"PersistentVolume", volume, "", "", "controllerExpandSecretRef: {name: a, namespace: a}", "kept"},
	} {
		t.Run(c.from+" to "+c.to, func(t *testing.T) {
			r := start(t).resource("v1", c.kind, "$NS")
			doc.Set(r.identity, "true", "metadata", "annotations", "pulumi.com/skipAwait")
			with := func(value string) string { return strings.Replace(c.program, "VALUE", value, 1) }
			r.up(with(c.from))
			r.live = r.live.In(doc.String(r.state().Object, "metadata", "namespace"))
			uid := r.live.UID()
			if c.meanwhile != "" {
				r.live.Edit("kube-controller-manager", "spec: {"+c.meanwhile+"}")
			}
			if c.want == "replaced" {
				Mentions(t, r.diff(with(c.to)), "UPDATE_REPLACE")
				return
			}
			Equal(t, "refused", r.tryUp(with(c.to)) != nil, c.want == "refused")
			if c.meanwhile != "" {
				Omits(t, r.diff(with(c.from)), "REPLACE") // nor does going back
			}
			Equal(t, "UID", r.live.UID(), uid)
		})
	}
}

func TestNoReplacementIsSuggestedThatTheServerWouldRefuse(t *testing.T) {
	holder := start(t).resource("v1", "Service", "holder")
	holder.live.Create("someone", "spec: {type: NodePort, ports: [{port: 80}]}")
	r := holder.resource("v1", "Service", "web")
	r.up("spec: {type: NodePort, ports: [{port: 80}]}")
	err := r.tryUp(fmt.Sprintf("spec: {type: NodePort, ports: [{port: 80, nodePort: %d}]}", doc.Int(doc.List(holder.live.Get(), "spec", "ports")[0], "nodePort")))
	Mentions(t, err, "already allocated")
	Omits(t, err, "replaceOnChanges")
}
