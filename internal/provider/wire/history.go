package wire

import (
	"encoding/json"
	"time"
)

// A PastRun is one operation in a stack's history.
type PastRun struct {
	// Kind is update, destroy, refresh and so on. Result is succeeded, failed or in-progress.
	Kind   string    `json:"kind"`
	Result string    `json:"result"`
	Start  time.Time `json:"startTime"`
	End    time.Time `json:"endTime"`
	// Changes counts the finished steps by their operation, such as create or delete.
	Changes map[string]int `json:"resourceChanges"`
}

// ReadHistory reads what pulumi stack history --json prints.
func ReadHistory(data []byte) ([]PastRun, error) {
	var runs []PastRun
	err := json.Unmarshal(data, &runs)
	return runs, err
}
