package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesName = "THIRD-PARTY-NOTICES.txt"

// A module is a Go module that a program links, or Go's standard library.
type module struct {
	// name has the module's path and its version.
	name, dir string
	// packages has the folders of the packages that are linked.
	packages []string
}

// linked returns the modules that the programs link on this platform, other than Tenon's own.
func (p platform) linked(ctx context.Context, programs []string) ([]module, error) {
	goVersion, err := p.query(ctx, "env", "GOVERSION")
	if err != nil {
		return nil, err
	}
	args := []string{"list", "-buildvcs=false", "-deps", "-json=Dir,Root,Module"}
	for _, program := range programs {
		args = append(args, "./cmd/"+program)
	}
	listing, err := p.query(ctx, args...)
	if err != nil {
		return nil, err
	}
	modules := map[string]module{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var pkg struct {
			Dir, Root string
			Module    *struct {
				Path, Version string
				Main          bool
			}
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		name := "The Go runtime and standard library " + strings.TrimSpace(string(goVersion))
		if pkg.Module != nil {
			name = pkg.Module.Path + " " + pkg.Module.Version
		}
		if pkg.Module == nil || !pkg.Module.Main {
			modules[name] = module{name, pkg.Root, append(modules[name].packages, pkg.Dir)}
		}
	}
	return slices.SortedFunc(maps.Values(modules), func(a, b module) int { return cmp.Compare(a.name, b.name) }), nil
}

var (
	licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|unlicense|copying)([.-]|$)`)
	noticeFile  = regexp.MustCompile(`(?i)^((third.party.)?notices?|patents|copyright)([.-]|$)`)
)

// noticeFiles returns the module's licences and notices, by their paths in it: those at its top, and those on the
// way to a linked package, where code from elsewhere keeps its own.
func (m module) noticeFiles() ([]string, error) {
	folders := map[string]bool{".": true}
	for _, pkg := range m.packages {
		inside, err := filepath.Rel(m.dir, pkg)
		if err != nil {
			return nil, err
		}
		for ; !folders[inside]; inside = filepath.Dir(inside) {
			folders[inside] = true
		}
	}
	var files []string
	licensed := false
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(filepath.Join(m.dir, folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() || filepath.Ext(name) == ".go" || !licenceFile.MatchString(name) && !noticeFile.MatchString(name) {
				continue
			}
			files = append(files, filepath.Join(folder, name))
			licensed = licensed || folder == "." && licenceFile.MatchString(name)
		}
	}
	if !licensed {
		return nil, fmt.Errorf("%s has no licence file in %s, so no archive may carry it: find its terms, or stop linking it", m.name, m.dir)
	}
	return files, nil
}

// notices returns the text of the modules' licences and notices.
func notices(modules []module) ([]byte, error) {
	text := []byte("The programs in this archive contain the Go modules below, unmodified. To get the source of one, run\n" +
		"`go mod download PATH@VERSION`. Go's own source is at https://go.dev/dl/.\n")
	rule := strings.Repeat("=", 80)
	for _, m := range modules {
		files, err := m.noticeFiles()
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			content, err := os.ReadFile(filepath.Join(m.dir, file))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n%s\n%s: %s\n%s\n\n%s\n", rule, m.name, filepath.ToSlash(file), rule, bytes.TrimRight(content, "\r\n"))
		}
	}
	return text, nil
}
