package validate

import (
	"strings"
	"testing"
)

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
