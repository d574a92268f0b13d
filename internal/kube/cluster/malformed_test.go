package cluster

import (
	"errors"
	"strings"
	"testing"
)

func TestAKubeconfigsMistakeHasItsLineAndQuotesNothing(t *testing.T) {
	const start = "kind: Config\nusers:\n- name: a\n  user:\n"
	for content, line := range map[string]int{
		"token: hidden: x":                                   1,
		start + "    token: hidden: x\n":                     5,
		start + "\ttoken: hidden\n":                          5,
		start + "    token: *hidden\n    username: a\n":      5,
		start + "    token: hidden\x01\n    username: a\n":   5,
		start + "    token: !!int hidden\n":                  5,
		start + "    username: a\n    token: [hidden]\n":     6,
		start + "    client-key-data: hidden!\n":             5,
		start + "    token: hidden\n- name: a\n  user: {}\n": 3,
		"{\n\"kind\": \"Config\",\n\"users\": \"hidden\"\n}": 3,
		"apiVersion: v1\nkind: hidden\n":                     2,
		"hidden\nhidden\n":                                   1,
	} {
		for _, content := range []string{content, "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")} {
			_, err := Target{Kubeconfig: content}.ClientConfig()
			if mistake, is := errors.AsType[*MalformedError](err); !is || mistake.Line != line || strings.Contains(err.Error(), "hidden") {
				t.Errorf("%q: want line %d, have: %v", content, line, err)
			}
		}
	}
}
