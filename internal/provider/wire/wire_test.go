package wire_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

const secretMark = `"` + pulumi.SigKey + `": "` + pulumi.SecretSig + `"`

func TestADocumentCrossesUnchanged(t *testing.T) {
	bag, err := structpb.NewStruct(Parse(t, `{count: 3, part: 0.5, none: null, later: 04da6b54-80e4-46f7-96ec-b56ff0331ba9,
		list: [a, {`+secretMark+`, value: {key: b}}]}`))
	Must(t, err)
	d, err := wire.Decode(bag)
	Must(t, err)
	Equal(t, "document", d, wire.Document{
		Object:  doc.Object{"count": int64(3), "part": 0.5, "none": nil, "later": doc.Unknown{}, "list": []any{"a", doc.Object{"key": "b"}}},
		Secrets: []doc.Path{doc.Keys("list").Index(1)},
	})
	Equal(t, "encoded", d.Encode().AsMap(), bag.AsMap())
	Equal(t, "secrets of a part that is secret whole", d.Sub(doc.Keys("list").Index(1)).Secrets, []doc.Path{doc.Keys("key")})

	bag, err = structpb.NewStruct(Parse(t, `data: {file: {"`+pulumi.SigKey+`": "`+pulumi.AssetSig+`"}}`))
	Must(t, err)
	_, err = wire.Decode(bag)
	Mentions(t, err, "data.file is an asset")
}

func TestRedaction(t *testing.T) {
	r := wire.NewRedactor(wire.Document{
		Object:  Parse(t, `{s: ["hunter2", "two\nlines <b>", "e", "c2VjcmV0LXRleHQ=", 4711, "", true], plain: visible}`),
		Secrets: []doc.Path{doc.Keys("s")},
	})
	for text, want := range map[string]string{
		"xhunter2x is aHVudGVyMg==":                   "x[secret]x is [secret]",
		`"two\nlines <b>" "two\nlines \u003cb\u003e"`: `"[secret]" "[secret]"`,
		`see "e" here`:                                `see "[secret]" here`,
		"secret-text, 4711, 47110":                    "[secret], [secret], 47110",
		"visible and true":                            "visible and true",
	} {
		Equal(t, text, r.Redact(text), want)
	}
	Equal(t, "found in a key", r.Finds(doc.Object{`k:{"name":"hunter2"}`: doc.Object{}}), true)
}

func TestAnInnerChangeIsFoldedIntoTheOuter(t *testing.T) {
	response := wire.DiffResponse([]wire.DiffEntry{
		{At: doc.Keys("spec", "ports").Index(0), Kind: pulumirpc.PropertyDiff_ADD, Replaces: true},
		{At: doc.Keys("spec", "ports"), Kind: pulumirpc.PropertyDiff_UPDATE},
	})
	Equal(t, "entries", len(response.GetDetailedDiff()), 1)
	Equal(t, "kind", response.GetDetailedDiff()["spec.ports"].GetKind(), pulumirpc.PropertyDiff_UPDATE_REPLACE)
	Equal(t, "replaces", response.GetReplaces(), []string{"spec.ports"})
}

type panicking struct{ *wire.Plugin }

func (panicking) Check(context.Context, *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	panic("hunter2")
}

func TestAPanicBecomesAnError(t *testing.T) {
	provider := panicking{wire.NewPlugin("1.2.3")}
	handle, err := provider.Listen(t.Context(), provider)
	Must(t, err)
	conn, err := grpc.NewClient(fmt.Sprint("127.0.0.1:", handle.Port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	Must(t, err)
	defer conn.Close()
	_, err = pulumirpc.NewResourceProviderClient(conn).Check(t.Context(), &pulumirpc.CheckRequest{})
	Mentions(t, err, "internal error", "Check")
	Omits(t, err, "hunter2")
}

func FuzzRedact(f *testing.F) {
	f.Add("hunter2", "a ", "hunter")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		r := wire.NewRedactor(wire.Document{Object: doc.Object{"s": secret}, Secrets: []doc.Path{doc.Keys("s")}})
		for piece := range strings.SplitSeq(r.Redact(before+secret+after), "[secret]") {
			if len(secret) >= 6 && strings.TrimSpace(secret) != "" && strings.Contains(piece, secret) {
				t.Fatalf("%q is still in %q", secret, piece)
			}
		}
	})
}
