package render

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/Masterminds/sprig/v3"
	"helm.sh/helm/v4/pkg/chart/common"
)

// A CallID tells a call of a generating function from the others in one render.
type CallID struct {
	// File is the template that was being rendered, whichever helper made the call.
	File     string `json:"file"`
	Function string `json:"function"`
	// Ordinal counts the file's earlier calls of the function.
	Ordinal int `json:"ordinal,omitempty"`
}

// A Call is a template's call of a generating function: one that gives another result each time.
type Call struct {
	CallID
	// Args is a digest of the arguments, apart from a signing CA. Signer is that CA's certificate.
	Args, Signer string
	// Generate runs the real function.
	Generate func() (Result, error)
	// StandIn looks somewhat like a result, but depends on nothing but the arguments.
	StandIn Result
}

// A Result is what a generating function returns. Key is a certificate's private key.
type Result struct {
	Text string `json:"text"`
	Key  string `json:"key,omitempty"`
}

// A Source gives the results of a render's generating functions.
type Source func(Call) (Result, error)

// StandIns is the Source with which a chart renders the same each time.
func StandIns(call Call) (Result, error) { return call.StandIn, nil }

// The generating functions, by what they make.
var (
	ValueFunctions = []string{
		"randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "randInt", "uuidv4", "shuffle",
		"bcrypt", "htpasswd", "encryptAES", "genPrivateKey", "now",
	}
	CertificateFunctions = []string{
		"genCA", "genCAWithKey", "genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey",
	}
)

var sprigFunctions = sync.OnceValue(sprig.TxtFuncMap)

// certificate converts to and from Sprig's own type, which is not exported.
type certificate struct{ Cert, Key string }

// A generator stands in for the generating functions during one render.
type generator struct {
	source Source
	// file is the outermost template that is being rendered, and depth counts it and those that it includes.
	file   string
	depth  int
	counts map[CallID]int
}

// The actions around each template that tell a generator which file it is in.
const enterAction, leaveAction = "{{ tenonEnter $ }}", "{{ tenonLeave }}"

func (g *generator) functions() map[string]any {
	functions := map[string]any{
		"tenonEnter": func(scope any) string {
			if g.depth++; g.depth == 1 {
				values, _ := scope.(common.Values)
				template, _ := values["Template"].(common.Values)
				g.file, _ = template["Name"].(string)
			}
			return ""
		},
		"tenonLeave": func() string {
			g.depth--
			return ""
		},
		"buildCustomCert": withStandIns(reflect.ValueOf(sprigFunctions()["buildCustomCert"])),
		// Sprig gives these in a random order.
		"keys": func(dicts ...map[string]any) []string {
			keys := []string{}
			for _, dict := range dicts {
				keys = append(keys, slices.Sorted(maps.Keys(dict))...)
			}
			return keys
		},
		"values": func(dict map[string]any) []any {
			values := []any{}
			for _, key := range slices.Sorted(maps.Keys(dict)) {
				values = append(values, dict[key])
			}
			return values
		},
	}
	for _, name := range slices.Concat(ValueFunctions, CertificateFunctions) {
		original := reflect.ValueOf(sprigFunctions()[name])
		functions[name] = replace(original, func(args []reflect.Value) (Result, error) { return g.source(g.describe(name, original, args)) })
	}
	return functions
}

func (g *generator) describe(name string, original reflect.Value, args []reflect.Value) Call {
	id := CallID{File: g.file, Function: name}
	call := Call{CallID: id, Generate: func() (Result, error) { return resultOf(original.Call(args)) }}
	call.Ordinal = g.counts[id]
	g.counts[id]++
	var plain []any
	for _, arg := range args {
		if arg.Kind() == reflect.Struct {
			call.Signer = arg.FieldByName("Cert").String()
		} else {
			plain = append(plain, arg.Interface())
		}
	}
	call.Args = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v", plain)))
	call.StandIn = standIn(call, plain)
	return call
}

const standInPrefix = "stand-in-"

func standIn(call Call, args []any) Result {
	switch call.Function {
	case "randAlphaNum", "randAlpha", "randAscii":
		return Result{Text: strings.Repeat("x", max(0, args[0].(int)))}
	case "randNumeric":
		return Result{Text: strings.Repeat("1", max(0, args[0].(int)))}
	case "randBytes":
		return Result{Text: base64.StdEncoding.EncodeToString([]byte(strings.Repeat("x", max(0, args[0].(int)))))}
	case "randInt", "shuffle":
		return Result{Text: fmt.Sprint(args[0])}
	case "uuidv4":
		return Result{Text: "00000000-0000-4000-8000-000000000000"}
	case "now":
		return Result{Text: "2001-01-01T01:01:01Z"}
	}
	return Result{Text: standInPrefix + call.Args + call.Signer, Key: standInPrefix + "key-" + call.Args}
}

// withStandIns returns a buildCustomCert that also accepts a stand-in.
func withStandIns(original reflect.Value) any {
	return replace(original, func(args []reflect.Value) (Result, error) {
		if text, _ := base64.StdEncoding.DecodeString(args[0].String()); strings.HasPrefix(string(text), standInPrefix) {
			return Result{Text: string(text), Key: standInPrefix + "key"}, nil
		}
		return resultOf(original.Call(args))
	})
}

// replace returns a template function that takes what the original takes, and returns a result as the original's type.
func replace(original reflect.Value, body func([]reflect.Value) (Result, error)) any {
	returned, errorType := original.Type().Out(0), reflect.TypeFor[error]()
	signature := reflect.FuncOf(slices.Collect(original.Type().Ins()), []reflect.Type{returned, errorType}, false)
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		result, err := body(args)
		var v any = result.Text
		var parseErr error
		switch {
		case returned.Kind() == reflect.Int:
			v, parseErr = strconv.Atoi(result.Text)
		case returned == reflect.TypeFor[time.Time]():
			v, parseErr = time.Parse(time.RFC3339Nano, result.Text)
		case returned.Kind() == reflect.Struct:
			v = certificate{result.Text, result.Key}
		}
		err = cmp.Or(err, parseErr)
		return []reflect.Value{reflect.ValueOf(v).Convert(returned), reflect.ValueOf(&err).Elem()}
	}).Interface()
}

func resultOf(returned []reflect.Value) (Result, error) {
	if len(returned) > 1 && !returned[1].IsNil() {
		return Result{}, returned[1].Interface().(error)
	}
	switch v := returned[0].Interface().(type) {
	case string, int:
		return Result{Text: fmt.Sprint(v)}, nil
	case time.Time:
		return Result{Text: v.UTC().Format(time.RFC3339Nano)}, nil
	}
	return Result{Text: returned[0].FieldByName("Cert").String(), Key: returned[0].FieldByName("Key").String()}, nil
}
