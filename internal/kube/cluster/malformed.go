package cluster

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"

	"go.yaml.in/yaml/v3"
	"k8s.io/client-go/tools/clientcmd"
)

// A MalformedError says where a kubeconfig cannot be parsed. It quotes none of it, since any part may be a credential.
type MalformedError struct {
	// File is "" for a setting that holds the content.
	File   string
	Line   int
	Reason string
}

func (e *MalformedError) Error() string {
	subject := "the kubeconfig setting's content"
	if e.File != "" {
		subject = "the kubeconfig file " + e.File
	}
	return fmt.Sprintf("%s is malformed at line %d: %s. Correct it", subject, e.Line, e.Reason)
}

// syntaxError matches the YAML parser's errors that have a line. Their words are fixed.
var syntaxError = regexp.MustCompile(`^(?:error converting YAML to JSON: )?yaml: line (\d+): (.*)$`)

// findMistake returns a MalformedError if the content is not a kubeconfig, and otherwise nil.
func findMistake(file string, content []byte) error {
	_, err := clientcmd.Load(content)
	if err == nil {
		return nil
	}
	if match := syntaxError.FindStringSubmatch(err.Error()); match != nil {
		line, _ := strconv.Atoi(match[1]) // it is all digits
		return &MalformedError{file, line, match[2]}
	}
	var root yaml.Node
	if yaml.Unmarshal(content, &root) != nil || len(root.Content) == 0 {
		return &MalformedError{file, firstUnparsable(content), "it is not valid YAML"}
	}
	return &MalformedError{file, culprit(&root, root.Content[0]).Line, "that is not what a kubeconfig has in that place"}
}

// firstUnparsable finds the line of a mistake that the parser gives none for, such as a control character or an alias with no anchor.
func firstUnparsable(content []byte) int {
	lines := bytes.SplitAfter(content, []byte("\n"))
	return 1 + sort.Search(len(lines)-1, func(i int) bool { return yaml.Unmarshal(bytes.Join(lines[:i+1], nil), new(yaml.Node)) != nil })
}

// culprit returns the smallest part of a node that fails to load with none of its siblings. It prunes the tree.
func culprit(root, node *yaml.Node) *yaml.Node {
	size := 1
	if node.Kind == yaml.MappingNode {
		size = 2 // a key and its value
	}
	for entry := range slices.Chunk(node.Content, size) {
		node.Content = entry
		pruned, _ := yaml.Marshal(root) // it was parsed a moment ago
		if _, err := clientcmd.Load(pruned); err != nil {
			return culprit(root, entry[size-1])
		}
	}
	return node
}
