package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"tenon/internal/dev/rig"
)

// A sample is what one command cost. Times are in seconds, and sizes in megabytes.
type sample struct {
	Wall        float64 `json:"wall"`
	ProviderCPU float64 `json:"providerCpu"`
	PeakMemory  float64 `json:"peakMemory"`
	// OwnMemory leaves out the pages of the binary, which processes share and the kernel can drop.
	OwnMemory float64 `json:"ownMemory"`
	Requests  float64 `json:"requests"`
	// Received is what the cluster sent, in kilobytes. It is counted only for a work that has a link.
	Received float64 `json:"received"`
	// EngineCPU is the CPU time of the Pulumi engine and the program together, or of kubectl or helm. ClusterCPU is that of
	// the control plane.
	EngineCPU  float64 `json:"engineCpu"`
	ClusterCPU float64 `json:"clusterCpu"`
	State      float64 `json:"state"`
}

const megabyte = 1e6

func (p project) pidFile() string { return filepath.Join(p.dir, "pids") }

// measure waits until the cluster has finished the work that the previous command caused. Then it runs a
// command, and returns what that cost.
func (p project) measure(cmd *exec.Cmd) (s sample, err error) {
	if err := os.WriteFile(p.pidFile(), nil, 0o600); err != nil {
		return s, err
	}
	awaitCalm()
	audit, err := os.Open(p.sandbox.AuditLog())
	if err != nil {
		return s, err
	}
	defer audit.Close()
	if _, err := audit.Seek(0, io.SeekEnd); err != nil {
		return s, err
	}

	if p.link != nil {
		p.link.received.Store(0)
	}
	stop, providers := make(chan struct{}), make(chan sample)
	go func() { providers <- p.followProviders(stop) }()
	cluster, started := clusterCPU(), time.Now()
	_, err = rig.Output(cmd)
	wall := time.Since(started)
	close(stop)
	if s = <-providers; err != nil {
		return s, err
	}
	s.Wall, s.ClusterCPU = wall.Seconds(), clusterCPU()-cluster
	if p.link != nil {
		s.Received = float64(p.link.received.Load()) / 1e3
	}
	s.EngineCPU = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() - s.ProviderCPU
	if state, err := os.Stat(filepath.Join(p.dir, ".pulumi", "stacks", "bench", p.name+".json")); err == nil {
		s.State = float64(state.Size()) / megabyte
	}
	awaitCalm()
	events, err := io.ReadAll(audit)
	s.Requests = float64(bytes.Count(events, []byte(`"stage":"ResponseComplete"`)))
	return s, err
}

// followProviders samples the providers' CPU time and memory until stop is closed. They are the engine's child
// processes, so their final totals cannot be had here, and the last sample stands in for them.
func (p project) followProviders(stop <-chan struct{}) (s sample) {
	spent := map[int]float64{}
	for ticker := time.NewTicker(20 * time.Millisecond); ; {
		select {
		case <-stop:
			for _, seconds := range spent {
				s.ProviderCPU += seconds
			}
			return s
		case <-ticker.C:
		}
		pids, _ := os.ReadFile(p.pidFile())
		for text := range strings.FieldsSeq(string(pids)) {
			pid, _ := strconv.Atoi(text)
			process, err := procfs.NewProc(pid)
			if err != nil {
				continue
			}
			if stat, err := process.Stat(); err == nil {
				spent[pid] = stat.CPUTime()
			}
			if status, err := process.NewStatus(); err == nil {
				s.PeakMemory = max(s.PeakMemory, float64(status.VmHWM)/megabyte)
				s.OwnMemory = max(s.OwnMemory, float64(status.RssAnon)/megabyte)
			}
		}
	}
}

// clusterCPU returns the CPU time that the sandbox's processes have used so far.
func clusterCPU() (seconds float64) {
	processes, _ := procfs.AllProcs()
	for _, process := range processes {
		if stat, err := process.Stat(); err == nil && stat.PPID == os.Getpid() && (stat.Comm == "etcd" || strings.HasPrefix(stat.Comm, "kube-")) {
			seconds += stat.CPUTime()
		}
	}
	return seconds
}

// awaitCalm waits until the control plane uses less than a fifth of a core.
func awaitCalm() {
	const window = 300 * time.Millisecond
	for range 200 {
		before := clusterCPU()
		if time.Sleep(window); clusterCPU()-before < window.Seconds()/5 {
			return
		}
	}
}
