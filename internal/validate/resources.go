package validate

import (
	"math"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// maxQuantity also keeps an absurd exponent away from exact arithmetic, which would not finish.
const maxQuantity = 1e18

// Resources checks a container's requests and limits.
func (c *Checker) Resources(p *Path, r *corev1.ResourceRequirements) {
	count := len(c.Errs)
	for name, limit := range r.Limits {
		c.resource(p.Child("limits").Key(string(name)), name, limit)
	}
	for name, request := range r.Requests {
		at := p.Child("requests").Key(string(name))
		c.resource(at, name, request)
		limit, limited := r.Limits[name]
		switch equal := limited && inRange(request) && inRange(limit) && request.Cmp(limit) == 0; {
		case !inRange(request) || !inRange(limit):
		case limited && request.Cmp(limit) > 0:
			c.Invalid(at, spell(request), "is above the limit of "+spell(limit)+": lower it, or raise the limit")
		case mustEqualLimit(name) && !equal:
			c.Invalid(at, spell(request), "this resource cannot be overcommitted: set a limit of the same amount")
		}
	}
	c.SortFrom(count)
}

func mustEqualLimit(name corev1.ResourceName) bool {
	extended := strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
	return extended || isHugePages(name)
}

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

func (c *Checker) resource(p *Path, name corev1.ResourceName, amount resource.Quantity) {
	inBytes := name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage
	prefixed := isHugePages(name) || strings.Contains(string(name), "/")
	custom := prefixed && isLabelKey(string(name))
	known := inBytes || name == corev1.ResourceCPU || custom
	switch {
	case !known:
		c.Invalid(p, string(name), "use cpu, memory, ephemeral-storage, hugepages-<size> or a name such as example.com/device")
	case !inRange(amount):
		c.Invalid(p, spell(amount), "use an amount from 0 to 1E")
	case inBytes && !amount.IsZero() && amount.AsApproximateFloat64() < 1<<14:
		c.Invalid(p, spell(amount), "is a few bytes, as m means a thousandth: use a unit such as Mi or Gi")
	}
}

func inRange(q resource.Quantity) bool {
	value := q.AsApproximateFloat64()
	if value == 0 {
		return q.IsZero()
	}
	return value >= 1e-10 && value <= maxQuantity
}

// spell prints a quantity of any size in little time.
func spell(q resource.Quantity) string {
	if value := q.AsApproximateFloat64(); !(math.Abs(value) <= maxQuantity) {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return q.String()
}

// Storage checks the fields size and storageClassName of something that asks for a PVC.
func (c *Checker) Storage(p *Path, size resource.Quantity, class *string) {
	switch {
	case size.IsZero():
		c.Required(p.Child("size"), "use a Kubernetes quantity such as 10Gi")
	case !isStorageSize(size):
		c.Invalid(p.Child("size"), spell(size), storageRemedy)
	}
	if class != nil {
		c.Allow(p.Child("storageClassName"), *class, ObjectName)
	}
}

const storageRemedy = "use a size with its unit, from 1M to 1E, such as 10Gi"

func isStorageSize(size resource.Quantity) bool {
	bytes := size.AsApproximateFloat64()
	return bytes >= 1e6 && bytes <= maxQuantity
}

// MaxSize checks the limit, if there is one, to which a volume of a size may grow.
func (c *Checker) MaxSize(p *Path, limit *resource.Quantity, size resource.Quantity) {
	switch {
	case limit == nil:
	case !isStorageSize(*limit):
		c.Invalid(p, spell(*limit), storageRemedy)
	case isStorageSize(size) && size.Cmp(*limit) > 0:
		c.Invalid(p, spell(*limit), "use at least the volume's size, which is "+spell(size))
	}
}
