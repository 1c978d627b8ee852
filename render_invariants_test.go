package podwright_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

func namedCluster(name string, by model.PrimaryForm) *model.Cluster {
	cluster := testcluster.WithTasks(testcluster.Custom(by))
	cluster.Name = name
	return cluster
}

func TestAwkwardNamesRenderValidAndDistinctObjects(t *testing.T) {
	owners := map[string]string{}
	for _, name := range []string{
		"warehouse-reporting-eu-central-production", "warehouse-reporting-eu-central-productioo", "7eleven-db", "shop.eu", "shop-eu",
		strings.Repeat("x", 253), strings.Repeat("x", 252) + "y", "a", "a-1", "a-primary", "a-ha",
	} {
		for _, obj := range mustRender(t, namedCluster(name, model.ByEndpoints), podwright.Pods) {
			ref := plan.RefOf(obj).String()
			if other, taken := owners[ref]; taken {
				t.Errorf("%s belongs to both %s and %s", ref, other, name)
			}
			owners[ref] = name

			faults := validation.IsDNS1123Subdomain(obj.GetName())
			for _, value := range obj.GetLabels() {
				faults = append(faults, validation.IsValidLabelValue(value)...)
			}
			switch obj := obj.(type) {
			case *corev1.Service:
				faults = append(faults, validation.IsDNS1035Label(obj.Name)...)
			case *corev1.Pod:
				faults = slices.Concat(faults, validation.IsDNS1123Label(obj.Spec.Hostname), validation.IsDNS1123Label(obj.Spec.Subdomain))
			}
			if len(faults) > 0 {
				t.Errorf("%s: %v", ref, faults)
			}
		}
	}
}

func TestSelectorsMatchJustTheirPods(t *testing.T) {
	// The neighbour's name starts alike, and users' labels and overlays are the same on everything.
	pods := map[string]labels.Set{}
	selectors := map[string]labels.Set{}
	for _, name := range []string{"shop", "shop-1"} {
		cluster := namedCluster(name, model.ByCaller)
		cluster.Spec.Labels = map[string]string{"role": "primary"}
		cluster.Spec.Overlays = []model.Overlay{{Operations: []model.OverlayOperation{{Op: model.OverlayAdd, Path: "/metadata/labels/team", Value: []byte(`"blue"`)}}}}
		for _, obj := range mustRender(t, cluster, podwright.Pods) {
			switch obj := obj.(type) {
			case *corev1.Pod:
				pods[obj.Name] = obj.Labels
			case *batchv1.CronJob:
				pods[obj.Name] = obj.Spec.JobTemplate.Spec.Template.Labels
			case *corev1.Service:
				selectors[obj.Name] = obj.Spec.Selector
			case *policyv1.PodDisruptionBudget:
				selectors[obj.Name] = obj.Spec.Selector.MatchLabels
			}
		}
	}
	if len(pods) != 8 {
		t.Fatalf("want three members and a Job for each cluster, got %v", pods)
	}
	for name, want := range map[string]string{
		"shop": "shop-0 shop-1 shop-2", "shop-peers": "shop-0 shop-1 shop-2", "shop-primary": "shop-0", "shop-replicas": "shop-1 shop-2",
	} {
		var got []string
		for pod, set := range pods {
			if selectors[name].AsSelector().Matches(set) {
				got = append(got, pod)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s selects %v, want %s", name, got, want)
		}
	}
}

func TestNothingOverridesWhatSelectorsRestOn(t *testing.T) {
	overlay := func(kind string, op model.OverlayOp, path, value string) func(*model.Spec) {
		return func(spec *model.Spec) {
			spec.Overlays = []model.Overlay{{
				Target: model.OverlayTarget{Kind: kind}, Operations: []model.OverlayOperation{{Op: op, Path: path, Value: []byte(value)}},
			}}
		}
	}
	for want, change := range map[string]func(*model.Spec){
		"app.kubernetes.io/instance": func(spec *model.Spec) { spec.Labels = map[string]string{naming.AppInstance: "storefront"} },
		"pod.labels[podwright":       func(spec *model.Spec) { spec.Pod.Labels = map[string]string{"podwright.dev/role": "primary"} },
		"podwright.dev/role":         overlay("Pod", model.OverlayAdd, "/metadata/labels/podwright.dev~1role", `"primary"`),
		"podwright.dev/cluster":      overlay("Pod", model.OverlayRemove, "/metadata/labels/podwright.dev~1cluster", ""),
		"podwright.dev/component":    overlay("CronJob", model.OverlayAdd, "/spec/jobTemplate/spec/template/metadata/labels/podwright.dev~1component", `"member"`),
		"spec.selector":              overlay("Service", model.OverlayRemove, "/spec/selector", ""),
	} {
		cluster := namedCluster("shop", model.ByLabel)
		change(&cluster.Spec)
		var fault *field.Error
		if _, err := podwright.Render(cluster, podwright.Options{}); !errors.As(err, &fault) || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error that names %s, got %v", want, err)
		}
	}
}

func TestRenderedObjectsComeAfterWhatTheyReferTo(t *testing.T) {
	for seed := range uint64(100) {
		cluster := testcluster.Random(seed)
		// The ones that users bring.
		seen := map[string]bool{"ServiceAccount/default": true, "PersistentVolumeClaim/imports": true, "PersistentVolumeClaim/backups": true}
		for _, obj := range mustRender(t, cluster, podwright.Pods) {
			id := obj.GetObjectKind().GroupVersionKind().Kind + "/" + obj.GetName()
			if seen[id] {
				t.Errorf("seed %d: %s comes twice", seed, id)
			}
			seen[id] = true
			if _, isClaim := obj.(*corev1.PersistentVolumeClaim); (len(obj.GetOwnerReferences()) > 0) != (cluster.Owner != nil && !isClaim) {
				t.Errorf("seed %d: %s has the owners %v", seed, id, obj.GetOwnerReferences())
			}
			if pod, ok := obj.(*corev1.Pod); ok {
				for _, needed := range referencesOf(&pod.Spec) {
					if !seen[needed] {
						t.Errorf("seed %d: %s comes before %s", seed, id, needed)
					}
				}
			}
		}
	}
}

func referencesOf(spec *corev1.PodSpec) []string {
	references := []string{"ServiceAccount/" + spec.ServiceAccountName, "Service/" + spec.Subdomain}
	for _, volume := range spec.Volumes {
		if volume.ConfigMap != nil {
			references = append(references, "ConfigMap/"+volume.ConfigMap.Name)
		}
		if volume.PersistentVolumeClaim != nil {
			references = append(references, "PersistentVolumeClaim/"+volume.PersistentVolumeClaim.ClaimName)
		}
	}
	return references
}

func TestAStatefulSetFindsTheClaimsOfBarePods(t *testing.T) {
	cluster := namedCluster("shop.eu", model.ByLabel)
	set := renderedOf[*appsv1.StatefulSet](mustRender(t, cluster, podwright.StatefulSet))[0]
	claim := renderedOf[*corev1.PersistentVolumeClaim](mustRender(t, cluster, podwright.Pods))[0]
	if want := set.Spec.VolumeClaimTemplates[0].Name + "-" + set.Name + "-0"; claim.Name != want {
		t.Errorf("the PVC is %s, and the StatefulSet looks for %s", claim.Name, want)
	}
}
