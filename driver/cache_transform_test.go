package driver_test

import (
	"maps"
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/driver"
)

func TestCacheTransformSharesEqualFiles(t *testing.T) {
	transform := driver.CacheTransform()
	cached := func(own string) *corev1.ConfigMap {
		files := &corev1.ConfigMap{Data: map[string]string{"start.sh": strings.Repeat("echo\n", 100), "settings": strings.Repeat(own, 500)}}
		files.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "podwright"}}
		want := maps.Clone(files.Data)
		if got, err := transform(files); err != nil || got != files || files.ManagedFields != nil || !maps.Equal(files.Data, want) {
			t.Fatalf("got %v and %v", got, err)
		}
		return files
	}
	address := func(files *corev1.ConfigMap) uintptr { return reflect.ValueOf(files.Data["start.sh"]).Pointer() }
	if first, second := cached("a"), cached("b"); address(first) != address(second) {
		t.Error("each ConfigMap has its own copy of the script")
	}
}
