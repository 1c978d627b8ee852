package podspec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/model"
)

// Hook is [Inject] for plug-in servers and admission webhooks, which deal in JSON.
type Hook struct {
	// Injection says what to inject. If its Task is empty, the task label of the Pod or Job supplies one.
	// A Job with neither is left alone, and so are its Pods.
	Injection Injection
	// LabelDomain is the prefix of that label. It defaults to podwright.dev.
	LabelDomain string
}

// HookTarget is a kind that a [Hook] handles, in the words of a webhook's rule.
type HookTarget struct {
	Group, Version, Kind, Resource string
	Operations                     []string
}

// Targets returns the kinds and operations to register the hook for. There is only creation, because
// neither a Pod nor a Job can gain a container later.
func (Hook) Targets() []HookTarget {
	return []HookTarget{
		{Version: "v1", Kind: "Pod", Resource: "pods", Operations: []string{"CREATE"}},
		{Group: "batch", Version: "v1", Kind: "Job", Resource: "jobs", Operations: []string{"CREATE"}},
	}
}

// Patch takes a Pod or a Job as JSON, and returns the RFC 6902 patch that injects the sidecars.
// The patch is [] if none belongs there or all are up to date. It never names a field that these Go
// types do not know, so an object from a newer Kubernetes loses nothing. Another kind is an error.
func (h Hook) Patch(object []byte) ([]byte, error) {
	keys, errs := keysFor(h.LabelDomain)
	if errs = append(errs, h.Injection.validate()...); len(errs) > 0 {
		return nil, invalid.Error(errs)
	}
	var document map[string]any
	repeated, err := strictjson.UnmarshalStrict(object, &document, strictjson.DisallowDuplicateFields)
	if err = errors.Join(append(repeated, err)...); err != nil {
		return nil, fmt.Errorf("reading the object: %w", err)
	}
	pod, err := findPod(object, document)
	if err != nil {
		return nil, err
	}
	in := h.Injection
	in.Task = cmp.Or(in.Task, model.TaskName(pod.Labels[keys.Task]), model.TaskName(pod.jobLabels[keys.Task]))
	if in.Task == "" && pod.ofJob {
		// No task means a member, and the members' sidecars may carry the database's credentials.
		return []byte("[]"), nil
	}
	after, err := in.apply(&pod.Spec)
	if err != nil {
		return nil, err
	}
	operations, err := podedit.Diff(document, pod.specPath, &pod.Spec, after)
	if err != nil {
		return nil, err
	}
	return json.Marshal(operations)
}

// hookedPod is a Pod, or the template of a Job's Pods.
type hookedPod struct {
	corev1.PodTemplateSpec
	specPath  []string
	jobLabels map[string]string
	// ofJob says that it is a Job's template, or a Pod that a Job has made.
	ofJob bool
}

func findPod(object []byte, document map[string]any) (hookedPod, error) {
	apiVersion, _ := document["apiVersion"].(string)
	kind, _ := document["kind"].(string)
	var pod hookedPod
	var err error
	switch apiVersion + " " + kind {
	case "v1 Pod":
		pod.specPath = []string{"spec"}
		err = strictjson.UnmarshalCaseSensitivePreserveInts(object, &pod.PodTemplateSpec)
		pod.ofJob = slices.ContainsFunc(pod.OwnerReferences, func(owner metav1.OwnerReference) bool {
			return owner.APIVersion == "batch/v1" && owner.Kind == "Job"
		})
	case "batch/v1 Job":
		var job struct {
			Metadata metav1.ObjectMeta `json:"metadata"`
			Spec     struct {
				Template corev1.PodTemplateSpec `json:"template"`
			} `json:"spec"`
		}
		err = strictjson.UnmarshalCaseSensitivePreserveInts(object, &job)
		pod = hookedPod{job.Spec.Template, []string{"spec", "template", "spec"}, job.Metadata.Labels, true}
	default:
		return pod, field.NotSupported(field.NewPath("kind"), apiVersion+" "+kind, []string{"v1 Pod", "batch/v1 Job"})
	}
	if err != nil {
		return pod, fmt.Errorf("reading the %s: %w", kind, err)
	}
	return pod, nil
}
