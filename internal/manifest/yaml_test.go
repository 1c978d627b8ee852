package manifest_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	yaml12 "go.yaml.in/yaml/v3"
	yaml11 "sigs.k8s.io/yaml"

	"github.com/podwright/podwright/internal/manifest"
)

// fragments are what YAML gives a meaning to, with a few ordinary words.
var fragments = append(strings.Fields(`a b word /x $ y N yes on OFF true null ~ .inf .NaN inf nan 0 1 010 0x1f 0b1 0o7 1_0 1e3 e 1.5 1:30 2030-01-02 Gi m
	- -- --- ... ? : , [ ] { } # & * ! | > ' " % @ \ = << + . é 日本 😀`),
	"", " ", " ", ": ", " #", "- ", "\n", "\n", "\n", "\n ", "\r", "\t", "\x00", "\x1b", "\x7f", "`", "\u0085", "\u00a0", "\u2028", "\ufeff", "\ufffd", "\uffff")

func randomString(r *rand.Rand) string {
	var s strings.Builder
	if r.IntN(200) == 0 {
		s.WriteString(strings.Repeat("k", 990+r.IntN(50)))
	}
	for range 1 + r.IntN(1+r.IntN(7)) {
		s.WriteString(fragments[r.IntN(len(fragments))])
	}
	return s.String()
}

func randomValue(r *rand.Rand, depth int) any {
	switch choice := r.IntN(10); {
	case choice < 2 && depth > 0:
		object := map[string]any{}
		for range r.IntN(5) {
			object[randomString(r)] = randomValue(r, depth-1)
		}
		return object
	case choice < 4 && depth > 0:
		list := []any{}
		for range r.IntN(5) {
			list = append(list, randomValue(r, depth-1))
		}
		return list
	case choice == 4:
		return []any{nil, true, false, float64(r.IntN(99) - 9), math.Pow10(r.IntN(60) - 30), r.NormFloat64()}[r.IntN(6)]
	default:
		return randomString(r)
	}
}

// roundTrip takes what encoding/json decodes to, so that it can compare exactly.
func roundTrip(t *testing.T, want any) {
	t.Helper()
	text, err := manifest.Document(want)
	if err != nil {
		t.Fatal(err)
	}
	var old, current any
	if err := yaml11.UnmarshalStrict(text, &old); err != nil || !reflect.DeepEqual(want, old) {
		t.Fatalf("YAML 1.1: %v\nwant %#v\ngot  %#v\n%s", err, want, old, text)
	}
	if err := yaml12.Unmarshal(text, &current); err != nil || !reflect.DeepEqual(want, throughJSON(t, current)) {
		t.Fatalf("YAML 1.2: %v\nwant %#v\ngot  %#v\n%s", err, want, current, text)
	}
	object := map[string]any{"value": want}
	var list struct{ Items []map[string]any }
	if text, err = listOf([]any{object, object}); err == nil {
		err = json.Unmarshal(text, &list)
	}
	if err != nil || !reflect.DeepEqual(list.Items, []map[string]any{object, object}) {
		t.Fatalf("JSON: %v\nwant %#v\n%s", err, want, text)
	}
}

func throughJSON(t *testing.T, value any) (decoded any) {
	t.Helper()
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestOutputParsesBackEqual(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		roundTrip(t, randomValue(r, 4))
	}
}

func FuzzStringParsesBackEqual(f *testing.F) {
	for _, seed := range []string{"on", "a: b", "a\n\n b\n", "--flag", "500m", "<<", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		roundTrip(t, throughJSON(t, map[string]any{s: []any{s, map[string]any{"k": s}}}))
	})
}
