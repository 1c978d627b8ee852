package driver

import (
	"context"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	podresource "k8s.io/component-helpers/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/plan"
)

// tryReplacement creates a Delete's replacement as a dry run. The server looks
// for the name last, so AlreadyExists means that validation and admission passed.
func (d *Driver) tryReplacement(ctx context.Context, action plan.Action) error {
	if action.Replacement == nil {
		return nil
	}
	replacement := action.Replacement
	var service corev1.Service
	if action.Ref.APIVersion == "v1" && action.Ref.Kind == "Service" {
		err := d.live().Get(ctx, client.ObjectKey{Namespace: action.Ref.Namespace, Name: action.Ref.Name}, &service)
		if err != nil {
			return client.IgnoreNotFound(err)
		}
		if replacement, err = withoutAllocationsOf(&service, replacement); err != nil {
			return err
		}
	}
	err := d.create(ctx, replacement, client.DryRunAll)
	if apierrors.IsAlreadyExists(err) || apierrors.IsForbidden(err) && d.fitsAfterDelete(ctx, action.Ref, &service, err.Error()) {
		return nil
	}
	return err
}

// withoutAllocationsOf has a Service ask for no node port or address that its predecessor still holds, which a dry run would refuse.
func withoutAllocationsOf(old *corev1.Service, replacement plan.Object) (plan.Object, error) {
	shared, err := converge.As[corev1.Service](replacement)
	if err != nil {
		return nil, err
	}
	service := shared.DeepCopy()
	spec := &service.Spec
	for i, port := range spec.Ports {
		if slices.ContainsFunc(old.Spec.Ports, func(held corev1.ServicePort) bool { return held.NodePort == port.NodePort }) {
			spec.Ports[i].NodePort = 0
		}
	}
	if spec.HealthCheckNodePort == old.Spec.HealthCheckNodePort {
		spec.HealthCheckNodePort = 0
	}
	if spec.ClusterIP != corev1.ClusterIPNone && slices.Contains(old.Spec.ClusterIPs, spec.ClusterIP) {
		spec.ClusterIP, spec.ClusterIPs = "", nil
	}
	return service, nil
}

// quotaRefusal matches the refusal of the quota plugin, which has no structured
// form. The plugin runs last, so every other check has passed.
var quotaRefusal = regexp.MustCompile(`exceeded quota: \S+, requested: (\S+), used: (\S+), limited: (\S+)$`)

// fitsAfterDelete reports whether a refusal is only a quota counting the old
// object and its replacement together. Otherwise a full namespace could never roll.
func (d *Driver) fitsAfterDelete(ctx context.Context, old plan.Ref, service *corev1.Service, refusal string) bool {
	match := quotaRefusal.FindStringSubmatch(refusal)
	if match == nil {
		return false
	}
	requested, used, limited := amounts(match[1]), amounts(match[2]), amounts(match[3])
	var pod corev1.Pod
	if old.APIVersion == "v1" && old.Kind == "Pod" {
		// A Pod that has ended counts for nothing, so deleting it frees nothing.
		err := d.live().Get(ctx, client.ObjectKey{Namespace: old.Namespace, Name: old.Name}, &pod)
		if err != nil || workload.Ended(&pod) {
			return false
		}
	}
	for name, need := range requested {
		need.Add(used[name])
		need.Sub(share(&pod, service, name))
		if need.Cmp(limited[name]) > 0 {
			return false
		}
	}
	return len(requested) > 0
}

// amounts reads "pods=1,requests.cpu=500m", or returns nil.
func amounts(list string) map[string]resource.Quantity {
	all := map[string]resource.Quantity{}
	for pair := range strings.SplitSeq(list, ",") {
		name, value, _ := strings.Cut(pair, "=")
		amount, err := resource.ParseQuantity(value)
		if err != nil {
			return nil
		}
		all[name] = amount
	}
	return all
}

// share returns what the old object takes of a quota. The Pod and the Service are empty if it is of another kind.
func share(pod *corev1.Pod, service *corev1.Service, quota string) resource.Quantity {
	switch quota {
	case "pods", "services", "configmaps", "secrets":
		return resource.MustParse("1")
	case "services.loadbalancers":
		if service.Spec.Type == corev1.ServiceTypeLoadBalancer {
			return resource.MustParse("1")
		}
	case "services.nodeports":
		held := slices.DeleteFunc(slices.Clone(service.Spec.Ports), func(port corev1.ServicePort) bool { return port.NodePort == 0 })
		return *resource.NewQuantity(int64(len(held)), resource.DecimalSI)
	}
	if strings.HasPrefix(quota, "count/") {
		return resource.MustParse("1")
	}
	if name, ok := strings.CutPrefix(quota, "limits."); ok {
		return podresource.PodLimits(pod, podresource.PodResourcesOptions{})[corev1.ResourceName(name)]
	}
	return podresource.PodRequests(pod, podresource.PodResourcesOptions{})[corev1.ResourceName(strings.TrimPrefix(quota, "requests."))]
}
