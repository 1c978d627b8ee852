package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// observed is what kubectl get printed.
type observed struct {
	// objects are those that answer a query.
	objects []plan.Object
	// namespaces are those of all the objects, and hasClusterFile says that one was a cluster file.
	namespaces     map[string]bool
	hasClusterFile bool
}

// everyService is all that render can use.
var everyService = []plan.Query{{APIVersion: "v1", Kind: "Service", All: true}}

// observed reads the file of --observed, if one is named, and keeps what the queries ask for.
func (in *input) observed(name string, queries []plan.Query) (observed, error) {
	if name == "" {
		return observed{}, nil
	}
	file, err := in.read(name, objectLimits.Bytes)
	if err != nil {
		return observed{}, err
	}
	o := observed{namespaces: map[string]bool{}}
	if decode.EachBatch(file.Data, objectLimits, func(batch []*decode.Document) bool { return o.add(file.Name, batch, queries) == nil }) {
		return o, nil
	}
	documents, err := parseObjects(file)
	if err != nil {
		return observed{}, err
	}
	// Where it finds nothing, kubectl prints an empty List. It prints nothing when it fails.
	// U+FFFD stands for the bytes of UTF-16's mark.
	if len(bytes.Trim(file.Data, " \t\r\n\x00\uFEFF\uFFFD")) == 0 {
		return observed{}, fmt.Errorf("%s: the file is empty, as when kubectl fails: for a cluster that has no objects yet, leave --observed out", file.Name)
	}
	o = observed{namespaces: map[string]bool{}}
	err = o.add(file.Name, documents, queries)
	return o, err
}

func (o *observed) add(file string, documents []*decode.Document, queries []plan.Query) error {
	var objects []plan.Object
	var errs []error
	for i, document := range documents {
		object, err := document.Object()
		switch {
		case err == nil:
			o.place(object, queries)
			objects = append(objects, object)
		case document.Child("engine") != nil:
			// A cluster file needs no apiVersion or kind, and so can fail here.
			return fmt.Errorf("nothing in %s belongs to the cluster, since it is a cluster file: give what kubectl get -o yaml prints", file)
		default:
			errs = append(errs, err)
		}
		if document.Stopped() {
			break
		}
		documents[i] = nil
	}
	for _, answer := range plan.Observe(queries, objects) {
		o.objects = append(o.objects, answer.Objects...)
	}
	return decode.Join(errs...)
}

// place notes where an object is. One without a namespace is taken to be where its kind is looked for.
func (o *observed) place(object *unstructured.Unstructured, queries []plan.Query) {
	if object.GetNamespace() == "" {
		if at := slices.IndexFunc(queries, func(q plan.Query) bool { return q.Kind == object.GetKind() }); at >= 0 {
			object.SetNamespace(queries[at].Namespace)
		}
	}
	if strings.HasPrefix(object.GetAPIVersion(), "podwright.dev/") {
		o.hasClusterFile = true
	} else if namespace := object.GetNamespace(); namespace != "" {
		o.namespaces[namespace] = true
	}
}

// leaderService returns nil if the cluster's leader Service is not among the objects.
func (o observed) leaderService(cluster *model.Cluster) (*corev1.Service, error) {
	if cluster.Engine.Primary.By != model.ByEndpoints {
		return nil, nil
	}
	namespace := namespaceOf(cluster)
	for _, object := range o.objects {
		if object.GetName() == naming.Scope(cluster.Name) && cmp.Or(object.GetNamespace(), namespace) == namespace {
			service, err := converge.As[corev1.Service](object)
			if err == nil {
				service.Namespace = namespace
			}
			return service, err
		}
	}
	return nil, nil
}
