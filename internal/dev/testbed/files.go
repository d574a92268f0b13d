package testbed

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Files maps paths to the contents of files. The contents may be indented with tabs, and may hold $NS.
type Files map[string]string

// Write puts files into a folder. A file that starts with #! is made executable.
func (s Space) Write(dir string, files Files) {
	s.T.Helper()
	for name, text := range files {
		path, mode := filepath.Join(dir, name), os.FileMode(0o600)
		if strings.HasPrefix(text, "#!") {
			mode = 0o700
		}
		Must(s.T, os.MkdirAll(filepath.Dir(path), 0o700))
		Must(s.T, os.WriteFile(path, []byte(s.Expand(text)), mode))
	}
}

// Folder returns a new folder with the files.
func (s Space) Folder(files Files) string {
	dir := s.T.TempDir()
	s.Write(dir, files)
	return dir
}

// Chart writes a chart with the given files, and returns its folder. It adds a Chart.yaml for version 1.0.0,
// unless the files include one.
func (s Space) Chart(name string, files Files) string {
	dir := s.Folder(Files{"Chart.yaml": "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n"})
	s.Write(dir, files)
	return dir
}

// Helm runs the real helm command in the namespace.
func (s Space) Helm(args ...string) string {
	s.T.Helper()
	return s.run("helm", args)
}

// Kubectl runs the real kubectl in the namespace. To delete an object, use Object.Delete instead: if a
// controller makes a new object of the same name, kubectl can mistake it for the old one and wait for it to go
// too.
func (s Space) Kubectl(args ...string) string {
	s.T.Helper()
	return s.run("kubectl", args)
}

// run returns the command's standard output.
func (s Space) run(name string, args []string) string {
	s.T.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(Step(s.T), name, append(args, "--namespace", s.Name, "--kubeconfig", s.dir.Kubeconfig())...)
	cmd.Stderr, cmd.WaitDelay = &complaints, PipeLimit
	out, err := cmd.Output()
	if err != nil {
		s.T.Fatalf("%s %v: %v\n%s", name, args, err, &complaints)
	}
	return string(out)
}
