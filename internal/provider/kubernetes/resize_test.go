package kubernetes_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kballard/go-shellquote"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// A database is a StatefulSet named db, as a resource of its own or in a Release.
type database struct {
	*resource
	set     Object
	program func(size string) string
}

const retentionPolicySince = "1.27"

// databaseProgram has extra entries for the set's spec and for its claim template's.
func databaseProgram(t *testing.T, size, spec, claim string) string {
	if IsAtLeast(t, retentionPolicySince) {
		spec += " persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete},"
	}
	return deployment(`replicas: 1, `+spec+` volumeClaimTemplates: [{metadata: {name: data},
		spec: {accessModes: [ReadWriteOnce], `+claim+` resources: {requests: {storage: "`+size+`"}}}}]`, "", "")
}

var databaseSorts = []string{"resource", "Release"}

// newDatabase deploys one with 8Gi, which an autoscaler then takes to two pods.
func newDatabase(t *testing.T, sort, claim string) database {
	run := start(t)
	run.Object("storage.k8s.io/v1", "StorageClass", "$NS").Create("admin", "provisioner: tenon/sandbox")
	db := database{run.resource("apps/v1", "StatefulSet", "db"), run.Object("apps/v1", "StatefulSet", "db"), func(size string) string { return databaseProgram(t, size, "", claim) }}
	if sort == "Release" {
		chart := run.Chart("db", Files{"templates/db.yaml": "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: db}\n" +
			strings.ReplaceAll(db.program("{{ .Values.size }}"), "\n", " ")})
		db.resource, db.program = run.release(), func(size string) string { return "{chart: " + chart + ", values: {size: " + size + "}}" }
	}
	Must(t, db.tryUp(db.program("8Gi")))
	db.set.Edit("autoscaler", "spec: {replicas: 2}", "scale")
	Eventually(t, "the second pod runs", func() bool { return db.set.At("status readyReplicas") == int64(2) })
	return db
}

func (db database) claim(i int) Object {
	return db.Object("v1", "PersistentVolumeClaim", fmt.Sprint("data-db-", i))
}

// parts returns the UIDs of the pods and the claims, and whether they are being deleted.
func (db database) parts() (parts []any) {
	for i := range 2 {
		for _, o := range []Object{db.claim(i), db.Object("v1", "Pod", fmt.Sprint("db-", i))} {
			parts = append(parts, o.UID(), o.At("metadata deletionTimestamp"))
		}
	}
	return parts
}

// want checks the sizes, and that the set runs with the pods and the claims that it had.
func (db database) want(template, claims string, parts []any) {
	db.T.Helper()
	const size = "spec resources requests storage"
	Equal(db.T, "the sizes", []any{Find(doc.List(db.set.At("spec volumeClaimTemplates"))[0], size), db.claim(0).At(size), db.claim(1).At(size)}, []any{template, claims, claims})
	Equal(db.T, "replicas", []any{db.set.At("spec replicas"), db.set.At("status readyReplicas"), db.set.At("status updatedReplicas")}, []any{int64(2), int64(2), int64(2)})
	if IsAtLeast(db.T, retentionPolicySince) {
		Equal(db.T, "the retention policy", db.set.At("spec persistentVolumeClaimRetentionPolicy whenDeleted"), "Delete")
	}
	Equal(db.T, "the pods and the claims", db.parts(), parts)
}

func TestDisksGrowInPlace(t *testing.T) {
	for _, sort := range databaseSorts {
		t.Run(sort, func(t *testing.T) {
			db := newDatabase(t, sort, "")
			db.set.Apply("backup-operator", "metadata: {labels: {backup: nightly}}")
			parts := db.parts()
			db.next()
			Omits(t, db.diff(db.program("20Gi")), "REPLACE")
			Must(t, db.tryPreview(db.program("20Gi")))
			Mentions(t, db.logged(), "data-db-0 from 8Gi to 20Gi, data-db-1 from 8Gi to 20Gi", "made again around its running pods")
			db.want("8Gi", "8Gi", parts)

			Must(t, db.tryUp(db.program("20Gi")))
			db.want("20Gi", "20Gi", parts)
			Equal(t, "others' fields", [][]string{db.set.Owners("spec replicas"), db.set.Owners("metadata labels backup")}, [][]string{{"autoscaler"}, {"backup-operator"}})
			db.next()
			db.settled(db.program("20Gi"))

			t.Log("a revert leaves the claims")
			db.up(db.program("8Gi"))
			Mentions(t, db.logged(), "no claim has to grow")
			db.want("8Gi", "20Gi", parts)
			db.next()
			db.settled(db.program("8Gi"))
		})
	}
}

func TestAClaimThatCannotGrowFailsThePreview(t *testing.T) {
	for _, sort := range databaseSorts {
		t.Run(sort, func(t *testing.T) {
			db := newDatabase(t, sort, "storageClassName: $NS,")
			parts, uid := db.parts(), db.set.UID()
			wayOn := "kubectl delete statefulset.apps/db -n " + db.Name + " --cascade=orphan"
			Mentions(t, db.tryPreview(db.program("20Gi")), "data-db-0 cannot grow from 8Gi to 20Gi", "allowVolumeExpansion", wayOn)
			Mentions(t, db.tryUp(db.program("20Gi")), wayOn)
			Equal(t, "the set", db.set.UID(), uid)

			db.Kubectl(strings.Fields(wayOn)[1:]...)
			db.next()
			db.up(db.program("20Gi"))
			db.want("20Gi", "8Gi", parts)
			db.next()
			db.settled(db.program("20Gi"))
		})
	}
}

func TestAClassCanLearnToExpandInTheSameRun(t *testing.T) {
	db := newDatabase(t, "resource", "storageClassName: $NS,")
	parts, class := db.parts(), db.run.resource("storage.k8s.io/v1", "StorageClassPatch", "$NS")
	Mentions(t, db.tryPreview("metadata: {labels: {a: UNKNOWN}}\n"+db.program("20Gi")), "cannot grow")
	Mentions(t, db.tryPreview(databaseProgram(t, "20Gi", "serviceName: other,", "storageClassName: $NS,")), "cannot grow")
	Must(t, class.tryPreview("allowVolumeExpansion: true"))
	Must(t, db.tryPreview(db.program("20Gi")))
	Must(t, class.tryUp("allowVolumeExpansion: true"))
	Must(t, db.tryUp(db.program("20Gi")))
	db.want("20Gi", "20Gi", parts)
}

func TestAResizeThatCannotEndDoesNotBegin(t *testing.T) {
	db := newDatabase(t, "resource", "")
	parts, uid := db.parts(), db.set.UID()
	Mentions(t, db.tryUp(databaseProgram(t, "20Gi", "updateStrategy: {type: Sideways},", "")), "updateStrategy")
	Mentions(t, db.anotherRun("kubeconfig: "+db.Account("get", "list", "watch", "patch", "delete")).tryUp(db.program("20Gi")), "left as it is", "cannot create")

	db.ignoreChanges = []string{"spec.volumeClaimTemplates"}
	db.up(databaseProgram(t, "20Gi", "updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1} },", ""))
	Equal(t, "the set", db.set.UID(), uid)
	db.want("8Gi", "8Gi", parts)
}

// resizeWrites names the writes to the set in a resize, in their order.
var resizeWrites = []string{"freeing the claims", "the delete", "the create", "restoring the owners", "storing the state"}

// killedBefore runs a resize to 20Gi of which nothing reaches the cluster from one of resizeWrites on, and of which the state learns nothing.
func (db database) killedBefore(write string) {
	proxy := db.Proxy()
	var sent atomic.Int64
	if !IsAtLeast(db.T, retentionPolicySince) {
		sent.Add(1) // no claim has to be freed
	}
	proxy.Inject(onlyFor(func(req *http.Request) bool {
		if isWrite(req) && !req.URL.Query().Has("dryRun") && strings.Contains(req.URL.Path, "/statefulsets") {
			sent.Add(1)
		}
		return write != "storing the state" && int(sent.Load()) > slices.Index(resizeWrites, write)
	}, answering(http.StatusForbidden, "application/json", `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Forbidden", "code": 403}`)))
	err := db.in(through(db.Space, proxy)).tryUp(db.program("20Gi"))
	Equal(db.T, fmt.Sprint("the run has failed: ", err), err != nil, write != "storing the state")
	db.run = configure(db.Space)
}

// A killedResize is a kill, and the run that follows it.
type killedResize struct {
	sort, before, size string
	refreshes          bool
}

func (k killedResize) String() string {
	return fmt.Sprintf("%s killed before %s then %s refresh=%t", k.sort, k.before, k.size, k.refreshes)
}

func (k killedResize) play(t *testing.T) {
	db := newDatabase(t, k.sort, "")
	parts := db.parts()
	db.killedBefore(k.before)
	if k.refreshes {
		db.refresh()
	}
	db.up(db.program(k.size))
	db.want(k.size, "20Gi", parts)
	Omits(t, db.logged(), "made again outside Pulumi")
	db.next()
	db.settled(db.program(k.size))
}

func TestAKilledResizeLosesNothing(t *testing.T) {
	for _, k := range []killedResize{
		{"resource", "the create", "20Gi", true},
		{"resource", "the create", "8Gi", false},
		{"resource", "restoring the owners", "20Gi", false},
		{"resource", "storing the state", "8Gi", false},
		{"Release", "the create", "8Gi", false},
	} {
		t.Run(k.String(), k.play)
	}
}

func TestADestroyAfterAKilledResizeDeletesTheNewSet(t *testing.T) {
	db := newDatabase(t, "resource", "")
	db.killedBefore("storing the state")
	db.destroy()
	Equal(t, "it exists", db.set.Exists(), false)
}

func TestADestroyInTheMiddleOfAResizeNamesThePods(t *testing.T) {
	db := newDatabase(t, "resource", "")
	db.killedBefore("the create")
	db.destroy()
	Mentions(t, db.logged(), "kubectl delete -n "+db.Name+" pod/db-0 pod/db-1 controllerrevision.apps/db-")
}

func TestDriftInASizeIsReportedAsWhatUpRestores(t *testing.T) {
	db := newDatabase(t, "resource", "")
	parts := db.parts()
	db.Kubectl("delete", "statefulset", "db", "--cascade=orphan")
	db.set.Create("kubectl-create", strings.Replace(db.program("4Gi"), "replicas: 1", "replicas: 2", 1))
	db.refresh()
	report := db.scan(db.stackOf("", db.resource))
	var actions []string
	for _, f := range report.Objects[0].Fields {
		if strings.HasPrefix(f.Path, "spec.volumeClaimTemplates") {
			actions = append(actions, fmt.Sprint(f.Action))
		}
	}
	Equal(t, "what the report says of the templates", actions, []string{"restore"})
	db.up(strings.Replace(db.program("8Gi"), "replicas: 1", "replicas: 2", 1))
	db.want("8Gi", "8Gi", parts)
}

func TestAReleaseUndoesAResizeByHand(t *testing.T) {
	db := newDatabase(t, "Release", "")
	pod := db.Object("v1", "Pod", "db-0")
	uid := pod.UID()
	db.Kubectl("delete", "statefulset", "db", "--cascade=orphan")
	db.set.Create("kubectl-create", databaseProgram(t, "20Gi", "", ""))
	db.refresh()
	db.up(db.program("8Gi"))
	size := Find(doc.List(db.set.At("spec volumeClaimTemplates"))[0], "spec resources requests storage")
	Equal(t, "the size and the pod", []any{size, pod.UID()}, []any{"8Gi", uid})
	db.next()
	db.settled(db.program("8Gi"))
}

func TestASetKeepsTheReplicasThatItGainsWhileItsClaimsGrow(t *testing.T) {
	db := newDatabase(t, "resource", "")
	proxy := db.Proxy()
	isDelete := func(req *http.Request) bool { return req.Method == http.MethodDelete }
	proxy.Inject(onlyFor(isDelete, func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		db.set.Edit("autoscaler", "spec: {replicas: 3}", "scale")
		server.ServeHTTP(w, req)
	}))
	db.run = through(db.Space, proxy)
	Must(t, db.tryUp(db.program("20Gi")))
	Equal(t, "replicas", db.set.At("spec replicas"), int64(3))
}

func TestANewSetNamesTheSmallerClaimsThatItTakesUp(t *testing.T) {
	for _, sort := range databaseSorts {
		t.Run(sort, func(t *testing.T) {
			db := newDatabase(t, sort, "")
			Omits(t, db.logged(), "earlier claim")
			if IsAtLeast(t, retentionPolicySince) {
				db.set.Edit("kubectl-edit", "spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}")
				Eventually(t, "the claims are to stay", func() bool {
					return db.claim(0).At("metadata ownerReferences") == nil && db.claim(1).At("metadata ownerReferences") == nil
				})
			}
			db.destroy()

			db.resource = db.anotherRun()
			Must(t, db.tryUp(db.program("20Gi")))
			Mentions(t, db.logged(), "earlier claim data-db-0, which has 8Gi", "kubectl patch")
			Equal(t, "the claim's size", db.claim(0).At("spec resources requests storage"), "8Gi")
			advice, err := shellquote.Split(regexp.MustCompile(`kubectl patch.*data-db-0.*`).FindString(db.logged()))
			Must(t, err)
			db.Kubectl(advice[1:]...)
			Equal(t, "its size after the advice", db.claim(0).At("spec resources requests storage"), "20Gi")
		})
	}
}
