package naming_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podwright/podwright/naming"
)

// The names are stored in users' clusters, so they are literals.
func TestJoinedNamesAreFrozen(t *testing.T) {
	for _, c := range []struct {
		reason string
		parts  []string
		want   string
	}{
		{"words", []string{"shop", "clone", "2"}, "shop-clone-2"},
		{"the longest plain name", []string{strings.Repeat("a", 50), "b"}, strings.Repeat("a", 50) + "-b"},
		{"one more", []string{strings.Repeat("a", 51), "b"}, strings.Repeat("a", 30) + "--d959f407a6d16016f9e1"},
		{"a hyphen in the first part", []string{"a-b", "c"}, "a-b-c--e0158df84f38b40b3d37"},
		{"a hyphen in the second", []string{"a", "b-c"}, "a-b-c--6f201800de4967303f6b"},
		{"a digit first", []string{"7", "eleven"}, "c7-eleven--bf73eaa9c1a0d99aeebd"},
		{"other characters", []string{"shop.eu", "größe"}, "shop-eu-gr--e--616b0ec59069ed6812c9"},
		{"no parts", nil, "c--9cb3d1ff331e010c5547"},
	} {
		if got := naming.Join(c.parts...); got != c.want {
			t.Errorf("%s: got %q, want %q", c.reason, got, c.want)
		}
	}
}

func TestJoinedNamesAreValidAndDistinct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", "a", "b", "7", "-", "--", ".", "A", "é", "\xff", strings.Repeat("x", 24), naming.Join("a-b")}
	made := map[string]string{}
	for range 20_000 {
		parts := make([]string, random.IntN(4))
		for i := range parts {
			parts[i] = pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))]
		}
		name, from := naming.Join(parts...), fmt.Sprintf("%q", parts)
		if problems := validation.IsDNS1035Label(name); len(problems) > 0 || len(name) > 52 {
			t.Fatalf("%s gives %q: %v", from, name, problems)
		}
		if other, taken := made[name]; taken && other != from {
			t.Fatalf("%s and %s both give %q", from, other, name)
		}
		made[name] = from
	}
}

func BenchmarkJoin(b *testing.B) {
	for name, parts := range map[string][]string{"plain": {"shop", "clone", "2"}, "100 long parts": strings.Fields(strings.Repeat(strings.Repeat("a.", 126)+" ", 100))} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				naming.Join(parts...)
			}
		})
	}
}
