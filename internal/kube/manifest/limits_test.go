package manifest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	. "tenon/internal/dev/testbed"
)

const head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

// bomb has nine to the power of levels copies of the leaf.
func bomb(leaf string, levels int) string {
	text := head + "a0: &a0 " + leaf + "\n"
	for i := 1; i <= levels; i++ {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text
}

func nested(depth int) string {
	return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth)
}

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want LimitError
	}{
		"nested aliases":           {bomb("x", 12), ErrTooAliased},
		"the same in UTF-16":       {utf16(false, bomb("x", 12)), ErrTooAliased},
		"merges":                   {strings.NewReplacer(" [", " {<<: [", "]\n", "]}\n").Replace(bomb("{k: v}", 12)), ErrTooAliased},
		"aliases in each document": {strings.Repeat("---\na: &a ["+strings.Repeat("1,", 1000)+"]\nb: ["+strings.Repeat("*a,", 40)+"]\n", 3), ErrTooAliased},
		"an alias of itself":       {"a: &a [*a]", ErrTooDeep},
		"aliases of a long text":   {bomb(strings.Repeat("x", 1<<20), 2), ErrTooLarge},
		"a long file":              {strings.Repeat("#", MaxSize+1), ErrTooLarge},
		"deep JSON":                {nested(9000), ErrTooDeep},
		"deeper than any parser":   {nested(20000), ErrTooDeep},
		"deep YAML":                {"a: " + nested(MaxDepth), ErrTooDeep},
		"deep block lists":         {"a:\n" + strings.Repeat("- ", 9000) + "x", ErrTooDeep},
		"deep through an alias":    {"a: &a " + nested(150) + "\nb: " + strings.Replace(nested(150), "1", " *a", 1), ErrTooDeep},
		"a long JSON list":         {`{"a":[` + strings.Repeat("1,", MaxValues) + "1]}", ErrTooManyValues},
		"a long block list":        {"a:\n" + strings.Repeat("- 1\n", MaxValues), ErrTooManyValues},
	} {
		_, err := Decode("app.yaml", []byte(c.text))
		for _, err := range []error{err, Check("app.yaml", []byte(c.text))} {
			if err == nil || !strings.HasPrefix(err.Error(), "app.yaml") || !strings.HasSuffix(err.Error(), string(c.want)) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	huge := filepath.Join(Space{T: t}.Folder(Files{"huge.yaml": ""}), "huge.yaml")
	Must(t, os.Truncate(huge, 1<<40))
	_, err := Load(t.Context(), huge)
	Mentions(t, err, "huge.yaml", "limit of 64 MiB")
}

func TestTheTextsOfOneDecoderShareTheLimits(t *testing.T) {
	decoder := Decoder{decoded: tally{values: MaxValues - 3}}
	_, err := decoder.DecodeAt("one", 1, []byte("a: 1"))
	Must(t, err)
	_, err = decoder.DecodeAt("two", 1, []byte("a: 1"))
	Mentions(t, err, "two:1", "limit of 1,000,000 values")
}

func TestWhatIsWithinTheLimitsIsRead(t *testing.T) {
	for _, text := range []string{nested(MaxDepth), "a: " + nested(MaxDepth-1), bomb("x", 2), "csv: " + strings.Repeat("1,", 1<<19)} {
		_, err := Decode("app.yaml", []byte(text))
		Must(t, err)
		Must(t, Check("app.yaml", []byte(text)))
	}
	Must(t, Check("picture.png", []byte("\x89PNG\r\n\x1a\n\xff[[[")))
}

func TestAKustomizationHasTheLimitsWhereverItHoldsOrNamesYAML(t *testing.T) {
	for limit, text := range map[string]string{"limit of 100,000 values": bomb("x", 12), "limit of 200 levels": head + "a: " + nested(9000)} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }))
		defer server.Close()
		inline := strconv.Quote(text)
		plugin := "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, patch: " + inline + "}"
		for kustomization, where := range map[string]string{
			"patches: [{patch: " + inline + "}]":                      "patches[0].patch",
			"Patches: [{PATCH: " + inline + "}]":                      "Patches[0].PATCH",
			"patchesStrategicMerge: [" + inline + "]":                 "patchesStrategicMerge[0]",
			"patchesJson6902: [{target: {}, patch: " + inline + "}]":  "patchesJson6902[0].patch",
			"generators: [" + inline + "]":                            "generators[0]",
			"transformers: [" + strconv.Quote(plugin) + "]":           "transformers[0], patch",
			"transformers: [plugin.yaml]":                             "plugin.yaml, patch",
			"patches: [{path: file.txt}]":                             "file.txt",
			"patches: [{path: behind-a-list.yaml}]":                   "behind-a-list.yaml",
			"patches: [{path: '" + server.URL + "/p.yaml?token=t'}]":  server.URL + "/p.yaml:",
			"components: [component]":                                 "file.txt",
			"configurations: [file.txt]":                              "file.txt",
			"replacements: [{path: file.txt}]":                        "file.txt",
			"bases: ['" + server.URL + "/all.yaml']":                  server.URL + "/all.yaml",
			strings.TrimPrefix(text, head) + "\nnamePrefix: its-own-": "kustomization.yaml",
		} {
			_, err := Kustomization{Target: Space{T: t}.Folder(Files{
				"kustomization.yaml": "resources: [app.yaml]\n" + kustomization, "app.yaml": head, "file.txt": text, "plugin.yaml": plugin,
				"behind-a-list.yaml": "[]\n---\n" + text, "component/kustomization.yaml": "kind: Component\nresources: [../file.txt]",
			})}.Build()
			Mentions(t, err, where, limit)
		}
	}
}

func TestAJSONPatchCannotDoubleAnObjectWithoutEnd(t *testing.T) {
	patch := `[{"op": "add", "path": "/data", "value": {"k": "` + strings.Repeat("x", 1000) + `"}}`
	for i := range 40 {
		patch += fmt.Sprintf(`, {"op": "copy", "from": "/data", "path": "/data/k%d"}`, i)
	}
	_, err := Kustomization{Target: Space{T: t}.Folder(Files{
		"kustomization.yaml": "resources: [app.yaml]\npatches: [{target: {name: a}, path: patch.json}]", "app.yaml": head, "patch.json": patch + "]",
	})}.Build()
	Mentions(t, err, "exceeding the limit 3145728")
}

func TestYAMLThatIsOnlyAnObjectsDataIsNotChecked(t *testing.T) {
	objects, err := objectsOf(Kustomization{Target: Space{T: t}.Folder(Files{
		"kustomization.yaml": "resources: [app.yaml]", "app.yaml": head + "data: {patch: " + strconv.Quote(bomb("x", 12)) + "}",
	})}.Build())
	Must(t, err)
	Equal(t, "data", objects[0]["data"], any(map[string]any{"patch": bomb("x", 12)}))
}

func TestAKustomizationDownloadsEachURLOnce(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, map[string]string{"/app.yaml": head, "/patch.json": `[{"op": "add", "path": "/data", "value": {"a": "b"}}]`}[req.URL.Path])
	}))
	defer server.Close()
	for _, isRestricted := range []bool{false, true} {
		requests.Store(0)
		objects, err := objectsOf(Kustomization{Restricted: isRestricted, Target: Space{T: t}.Folder(Files{
			"kustomization.yaml": fmt.Sprintf("resources: ['%s/app.yaml']\npatches: [{target: {name: a}, path: '%[1]s/patch.json'}]", server.URL),
		})}.Build())
		Must(t, err)
		Equal(t, "data and requests", []any{objects[0]["data"], requests.Load()}, []any{map[string]any{"a": "b"}, int64(2)})
	}
}
