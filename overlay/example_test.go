package overlay_test

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/overlay"
)

func Example() {
	service := &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Name: "shop"},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: "sql", Port: 5432}}},
	}
	set, err := overlay.Compile([]model.Overlay{{
		Target: model.OverlayTarget{Kind: "Service"},
		Operations: []model.OverlayOperation{
			{Op: model.OverlayReplace, Path: "/spec/ports/name=sql/port", Value: json.RawMessage("6432")},
		},
	}}, field.NewPath("spec", "overlays"))
	if err != nil {
		panic(err)
	}
	changed, err := overlay.Apply(set, service)
	if err != nil {
		panic(err)
	}
	fmt.Println(service.Spec.Ports[0].Port, changed.Spec.Ports[0].Port, set.Unmatched(service))
	// Output: 5432 6432 []
}
