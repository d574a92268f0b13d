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

// regular lists the histories that every test run plays. A change to what a seed generates calls for a new list.
const regular = `
	1 11 11/write-3/ctrl-c 15 98/write-1/ctrl-c
	40/write-2/ctrl-c 41/write-2/dropped 42/write-3/kill-after 43/write-1/504-then-404 44/write-2/kill-unstored 45/write-1/404
	47/write-1/kill-after 50/write-2/504-then-404 51/write-1/kill-unstored 52/write-1/kill-after 53/write-2/504 54/write-1/kill-unstored
	56/write-2/kill-after 59/write-1/kill-after 61/write-2/kill-before 63/write-2/kill-unstored 64/write-2/kill-after
	2/read-3/404 3/read-2/503 21/write-1/404 36/write-1/kill-after 51/read-2/kill-before
	release-0/write-4/404 release-1/write-2/ctrl-c release-2/write-1/kill-after release-4/write-2/504-then-404 release-6/write-5/kill-after
	release-7/write-3/kill-before release-8/write-2/dropped release-11/write-4/kill-unstored release-9/read-7/404 release-23/read-25/404`

// parallel is how many histories are played at once. Most of each is spent waiting for the server.
const parallel = 8

// TestHistories plays the regular histories, or those that the settings in doc.go ask for.
func TestHistories(t *testing.T) {
	world := simulation.NewWorld(t, os.Getenv(simulation.ProviderSetting))
	world.Previews = os.Getenv("TENON_SIM_PREVIEWS") == "true"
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
			left--
			for _, id := range world.Play(t, simulation.ID{Seed: seed, Release: os.Getenv("TENON_SIM_RELEASES") == "true"}) {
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

// previewed lists the histories in which each run is compared with `tenon preview`.
const previewed = `
	1 2 3 4 5 6 11/write-3/ctrl-c 21/write-1/404 42/write-3/kill-after 98/write-1/ctrl-c
	release-0 release-1 release-2 release-29 release-6/write-5/kill-after release-23/read-25/404`

func TestARunDoesWhatTenonPreviewHasShown(t *testing.T) {
	world := simulation.NewWorld(t, "")
	world.Previews = true
	var group errgroup.Group
	group.SetLimit(parallel)
	for text := range strings.FieldsSeq(cmp.Or(os.Getenv(simulation.ReplaySetting), previewed)) {
		id, err := simulation.ParseID(text)
		Must(t, err)
		group.Go(func() error {
			world.Play(t, id)
			return nil
		})
	}
	Must(t, group.Wait())
	t.Log(world.Counts())
}

func number(t *testing.T, setting string) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(setting), "0"), 10, 64)
	if err != nil {
		t.Fatalf("%s must be a whole number: %v", setting, err)
	}
	return n
}
