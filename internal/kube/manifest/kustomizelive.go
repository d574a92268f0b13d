package manifest

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"

	"tenon/internal/doc"
)

// The helm command takes a chart's generated values from the live objects, but only a finished build shows their names and namespaces.
// So the command marks the objects that it wants to see, and a second build hands them to it. A socket keeps their secrets off the disk.

// WantedAnnotation is the helm command's mark. Its value is the key under which the command looks for the object in LiveObjects.
const WantedAnnotation = konfig.ConfigAnnoDomain + "/wanted-as"

const socketVariable = "TENON_KUSTOMIZE_SOCKET"

// LiveObjects is what a build tells a helm command.
type LiveObjects struct {
	// Turn counts the commands that have asked before. It tells two uses of one chart apart.
	Turn  int
	ByKey map[string]doc.Object
}

// AskBuild returns the live objects of the build that has started this process. There are none if that build does not look for any.
func AskBuild() (live LiveObjects, err error) {
	path := os.Getenv(socketVariable)
	if path == "" {
		return live, nil
	}
	conn, err := net.Dial("unix", path)
	if err != nil {
		return live, fmt.Errorf("asking the provider for the chart's generated values, which needs a short path in TMPDIR: %w", err)
	}
	defer conn.Close()
	return live, json.NewDecoder(conn).Decode(&live)
}

// serveLive answers AskBuild until stop is called. If it cannot, only a chart that generates values fails. The caller must hold building.
func serveLive(byKey map[string]doc.Object) (stop func()) {
	folder, err := os.MkdirTemp("", "tenon")
	if err != nil { // Kustomize cannot inflate a chart without a temporary folder either
		return func() {}
	}
	path := filepath.Join(folder, "s")
	_ = os.Setenv(socketVariable, path) // Kustomize gives the command this process's environment
	var serving sync.WaitGroup
	listener, err := net.Listen("unix", path)
	if err == nil {
		serving.Go(func() {
			for turn := 0; ; turn++ {
				conn, err := listener.Accept()
				if err != nil {
					return
				}
				_ = json.NewEncoder(conn).Encode(LiveObjects{turn, byKey}) // the command reports an answer that is cut short
				conn.Close()
			}
		})
	}
	return func() {
		if listener != nil {
			listener.Close()
		}
		serving.Wait()
		_, _ = os.Unsetenv(socketVariable), os.RemoveAll(folder)
	}
}
