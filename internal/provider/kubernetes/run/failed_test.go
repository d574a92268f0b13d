package run

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "tenon/internal/dev/testbed"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
	"tenon/internal/userdir"
)

func TestAFailedCreateIsKnownToTheProvidersOfItsRunOnly(t *testing.T) {
	cache := t.TempDir()
	t.Setenv(userdir.CacheSetting, cache)
	provider := func(engineAddress string) *Run {
		engine := &wire.Engine{}
		Must(t, engine.Attach(engineAddress)) // it connects only when it has something to say
		return Unconfigured(engine)
	}
	folder := filepath.Join(cache, markerFolder)
	Must(t, os.Mkdir(folder, 0o700))
	stale := filepath.Join(folder, "left-by-a-killed-run")
	Must(t, os.WriteFile(stale, nil, 0o600))
	Must(t, os.Chtimes(stale, time.Time{}, time.Now().Add(-markerAge-time.Hour)))

	ref := object.Ref{GroupKind: kinds.ConfigMap, Namespace: "shop", Name: "c"}
	creator, peer, stranger := provider("127.0.0.1:1"), provider("127.0.0.1:1"), provider("127.0.0.1:2")
	creator.NoteFailedCreate(&resource.Request{Preview: true}, ref, "uid")
	Equal(t, "after a preview", peer.CreateFailed(ref, "uid"), false)
	creator.NoteFailedCreate(&resource.Request{}, ref, "uid")
	Equal(t, "known to this run, for a namesake on another cluster, and to another run",
		[]bool{peer.CreateFailed(ref, "uid"), peer.CreateFailed(ref, "other"), stranger.CreateFailed(ref, "uid")}, []bool{true, false, false})

	creator.Close()
	left, err := os.ReadDir(folder)
	Must(t, err)
	Equal(t, "files left", len(left), 0)
}
