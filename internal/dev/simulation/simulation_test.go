package simulation_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/klog/v2"

	"tenon/internal/dev/simulation"
	. "tenon/internal/dev/testbed"
)

func TestMain(m *testing.M) {
	klog.SetLogger(logr.Discard()) // as in the binary
	debug.SetGCPercent(400)        // each short-lived provider makes much garbage
	Main(m, nil)
}

// regular lists the histories that every test run plays. docs/simulation.md says what the first
// release does in those without a Release. A change to what a seed generates calls for a new list.
const regular = `
	18/write-2/kill-after 2/write-2/kill-after 2/write-1/504-then-404
	13/read-3/404 13/write-1/404
	8 9
	3/write-1/kill-after 21/write-2/kill-after
	17/write-1/kill-before 5/write-2/kill-after 4/write-1/kill-after
	17/read-5/503
	15/read-14/kill-before
	11/read-1/404
	1
	0 10/write-1/504 14/write-1/dropped 20/write-1/503 23/write-1/kill-before 26/write-1/504
	113/write-3/504-then-404 120 38/write-3/kill-before
	release-2 release-16 release-35 release-0/write-2/504 release-0/write-4/dropped release-1/write-9/504-then-404 release-2/write-5/kill-after
	release-0/write-3/504-then-404 release-7/read-1/503 release-23/write-2/dropped release-111`

// parallel is how many histories are played at once. Most of each is spent waiting for the server.
const parallel = 8

// TestHistories plays the regular histories, or those that the settings in docs/simulation.md ask for.
func TestHistories(t *testing.T) {
	world := simulation.NewWorld(t, simulation.Options{
		Provider: os.Getenv(simulation.ProviderSetting), Calm: os.Getenv(simulation.CalmSetting) == "true",
	})
	var group errgroup.Group
	group.SetLimit(parallel)
	start := func(id simulation.ID) {
		group.Go(func() error {
			world.Play(t, id)
			return nil
		})
	}

	if left := number(t, "TENON_SIM_HISTORIES"); left > 0 {
		for seed := number(t, "TENON_SIM_FIRST_SEED"); left > 0; seed++ {
			calm := simulation.ID{Seed: seed, Release: os.Getenv("TENON_SIM_RELEASES") == "true"}
			if left--; world.Calm {
				start(calm)
				continue
			}
			for _, id := range world.Play(t, calm) {
				if left > 0 {
					left--
					start(id)
				}
			}
		}
	} else {
		var ids []simulation.ID
		for text := range strings.FieldsSeq(cmp.Or(os.Getenv(simulation.ReplaySetting), regular)) {
			id, err := simulation.ParseID(text)
			Must(t, err)
			ids = append(ids, id)
		}
		for _, id := range ids {
			start(id)
		}
	}
	Must(t, group.Wait())

	counts := world.Counts()
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		fmt.Printf("%6d %s\n", counts[what], what)
	}
}

func number(t *testing.T, setting string) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(setting), "0"), 10, 64)
	if err != nil {
		t.Fatalf("%s must be a whole number: %v", setting, err)
	}
	return n
}
