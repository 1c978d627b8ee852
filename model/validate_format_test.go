package model

import (
	"math/rand/v2"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
)

func TestFormatsAgreeWithKubernetes(t *testing.T) {
	pieces := []string{"a", "a", "z", "0", "9", "A", "-", ".", "..", "_", "/", "=", " ", "~", "\n", "é", "abcdefghijklm", strings.Repeat("b", 61), strings.Repeat("c", 250)}
	for name, c := range map[string]struct {
		ours   format
		theirs func(string) []string
	}{
		"object name": {objectName, validation.IsDNS1123Subdomain},
		"DNS label":   {dnsLabel, validation.IsDNS1123Label},
		"port name":   {portName, validation.IsValidPortName},
		"label key":   {labelKey, validation.IsQualifiedName},
		"label value": {labelValue, validation.IsValidLabelValue},
		"file name":   {fileName, validation.IsConfigMapKey},
		"variable":    {envName, validation.IsRelaxedEnvVarName},
	} {
		random, verdicts := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
		for range 10_000 {
			text := ""
			for range 1 + random.IntN(5) {
				text += pieces[random.IntN(len(pieces))]
			}
			valid := len(c.theirs(text)) == 0
			if verdicts[valid]++; c.ours.matches(text) != valid {
				t.Fatalf("%s: Kubernetes says %t of %q", name, valid, text)
			}
		}
		if verdicts[true] < 200 || verdicts[false] < 200 {
			t.Errorf("%s: too one-sided: %v", name, verdicts)
		}
	}
}

func TestImages(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("0f", 32)
	for _, image := range []string{"a", "a:1", "localhost:5000/a", "Registry.example/a_b/c__d-e.f:V1.0_x", "[2001:db8::1]:5000/a:1", "a" + digest, "r.example/a:1" + digest} {
		if !isImage(image) {
			t.Errorf("%q is refused", image)
		}
	}
	for _, image := range []string{" a", "a\n", "A", "r.example/A:1", "a:", "a:-1", "a:1:2", "a/", "/a", "a//b", "oci://a", "a@sha256:0f", "a:${TAG}", ":1"} {
		if isImage(image) {
			t.Errorf("%q is accepted", image)
		}
	}
}
