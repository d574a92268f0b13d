package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"tenon/internal/kube/manifest"
)

// Helm parses some of a chart's files as it loads the chart, with no limit on what they expand to.
// The functions here check those files first. They report only a limit, and leave all other faults to Helm.

var parsedByHelm = []string{"Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock", "values.yaml", "values.schema.json"}

// maxNesting limits subcharts within subcharts, and dependencies of dependencies.
const maxNesting = 20

var errTooNested = errors.New("its subcharts are nested deeper than the limit of 20 levels, or depend on each other in a circle")

// checkPath checks a chart's folder or archive on disk. depth counts the charts around it.
func checkPath(location string, depth int) error {
	if depth > maxNesting {
		return errTooNested
	}
	if isFile(location) {
		return checkFile(location, archive.MaxDecompressedChartSize, func(data []byte) error { return checkArchive(data, depth) })
	}
	for _, name := range parsedByHelm {
		if err := checkFile(filepath.Join(location, name), manifest.MaxSize, func(data []byte) error { return manifest.Check(name, data) }); err != nil {
			return err
		}
	}
	subcharts, _ := os.ReadDir(filepath.Join(location, "charts"))
	for _, entry := range subcharts {
		if err := checkPath(filepath.Join(location, "charts", entry.Name()), depth+1); err != nil {
			return fmt.Errorf("charts/%s: %w", entry.Name(), err)
		}
	}
	return nil
}

func checkFile(file string, limit int64, check func([]byte) error) error {
	data, err := manifest.ReadFile(file, limit)
	if manifest.IsPastLimit(err) {
		return err
	}
	return check(data)
}

func checkArchive(data []byte, depth int) error {
	if depth > maxNesting {
		return errTooNested
	}
	files, _ := archive.LoadArchiveFiles(bytes.NewReader(data))
	for _, file := range files {
		name := file.Name
		for strings.HasPrefix(name, "charts/") && strings.Count(name, "/") > 1 { // a file in a subchart's folder
			name = strings.SplitN(name, "/", 3)[2]
		}
		if slices.Contains(parsedByHelm, name) {
			if err := manifest.Check(file.Name, file.Data); err != nil {
				return err
			}
		} else if path.Dir(name) == "charts" && path.Ext(name) == ".tgz" {
			if err := checkArchive(file.Data, depth+1); err != nil {
				return fmt.Errorf("%s: %w", file.Name, err)
			}
		}
	}
	return nil
}
