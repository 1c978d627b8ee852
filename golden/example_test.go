package golden_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/golden"
)

func Example() {
	t := &recorder{} // in a test, the *testing.T

	golden.Objects(t, "testdata/settings.yaml", []*corev1.ConfigMap{{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: "settings"},
		Data:       map[string]string{"compression": "on"},
	}})

	fmt.Printf("failures: %q\n", t.String())
	// Output: failures: ""
}
