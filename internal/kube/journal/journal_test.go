package journal_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

func taken(key string, value any) journal.Taken {
	return journal.Taken{Path: fieldpath.MakePathOrDie("data", key), Value: value}
}

// stored returns an object on which a manager has applied the text as the journal of the manager "us".
func stored(t *testing.T, manager, text string) doc.Object {
	s := fieldtest.NewServer(t, fieldtest.BuiltIn(t, "v1", "ConfigMap"))
	body := s.Object("")
	doc.Set(body, text, "metadata", "annotations", journal.Key("us"))
	Must(t, s.Send(manager, body, false))
	return s.Live()
}

func TestTheFormatThatClustersHold(t *testing.T) {
	const text = `{"manager":"us","by":"token","created":1,"at":2,"creating":true,"patch":true,"secrets":[["data","a"]],` +
		`"taken":[{"owners":[],"path":["f:data","f:b"],"value":9007199254740993}]}`
	entry := journal.Read(stored(t, "us", text))[0]
	Equal(t, "encoded again", entry.Encode(), text)
	Equal(t, "key", journal.Key("us"), "tenon/journal-79adb2a2")
}

func TestAnEntryHoldsNoSecretAndIsBounded(t *testing.T) {
	secret := taken("secret", "hidden")
	secret.Secret = true
	text := journal.Entry{Manager: "us", Taken: []journal.Taken{secret, taken("large", strings.Repeat("x", journal.MaxSize)), taken("small", "kept")}}.Encode()
	Omits(t, text, "hidden", "xxx")
	var have []any
	for _, record := range journal.Read(stored(t, "us", text))[0].Taken {
		have = append(have, record.Value, record.Lost)
	}
	Equal(t, "each value, and whether it is lost", have, []any{nil, true, nil, true, "kept", false})

	many := journal.Entry{Manager: "us"}
	for i := range 5000 {
		many.Taken, many.Secrets = append(many.Taken, taken(fmt.Sprint(i), "v")), append(many.Secrets, []string{"data", fmt.Sprint(i)})
	}
	text = many.Encode()
	entry := journal.Read(stored(t, "us", text))[0]
	Equal(t, "fits, overflow, secrets", []any{len(text) <= journal.MaxSize, entry.Overflow, entry.Secrets}, []any{true, true, [][]string{{"data"}}})
}

func TestOnlyAWholeEntryThatItsManagerOwnsIsBelieved(t *testing.T) {
	text := journal.Entry{Manager: "us", Secrets: [][]string{{"data"}}}.Encode()
	copied := stored(t, "copier", text)
	Equal(t, "a copy", len(journal.Read(copied)), 0)
	Equal(t, "the secrets of a copy", journal.SecretPaths(copied), []doc.Path{doc.Keys("data")})
	Equal(t, "a damaged one", len(journal.Read(stored(t, "us", text[:9]))), 0)
	Equal(t, "annotations without it", doc.At(journal.Without(copied), "metadata", "annotations"), nil)
	Equal(t, "the original, after that", object.Annotation(copied, journal.Key("us")), text)
}
