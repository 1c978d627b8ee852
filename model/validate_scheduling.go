package model

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
)

func (c *checker) scheduling(p *place, nodes map[string]string, affinity *corev1.Affinity,
	tolerations []corev1.Toleration, spread []corev1.TopologySpreadConstraint,
) {
	count := len(c.errs)
	for key, value := range nodes {
		c.label(p.child("nodeSelector").key(key), key, value)
	}
	c.sortFrom(count)
	if affinity != nil {
		c.affinity(p.child("affinity"), affinity)
	}
	for i := range tolerations {
		c.toleration(p.child("tolerations").index(i), &tolerations[i])
	}
	c.spread(p.child("topologySpreadConstraints"), spread)
}

func (c *checker) toleration(p *place, t *corev1.Toleration) {
	c.allow(p.child("key"), t.Key, labelKey)
	// Newer API servers compare numbers with Lt and Gt.
	oneOf(c, p.child("operator"), t.Operator, corev1.TolerationOpEqual, corev1.TolerationOpExists, "Lt", "Gt")
	c.allow(p.child("value"), t.Value, labelValue)
	oneOf(c, p.child("effect"), t.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	if t.Key == "" && t.Operator != corev1.TolerationOpExists {
		c.invalid(p.child("operator"), t.Operator, "use Exists to tolerate every taint, or give a key")
	}
	if t.Value != "" && t.Operator == corev1.TolerationOpExists {
		c.invalid(p.child("value"), t.Value, "remove it, or use the operator Equal")
	}
	if t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		c.invalid(p.child("effect"), t.Effect, "use NoExecute, or remove tolerationSeconds")
	}
}

func (c *checker) spread(list *place, constraints []corev1.TopologySpreadConstraint) {
	var pairs nameSet
	for i := range constraints {
		s, p := &constraints[i], list.index(i)
		c.atLeast(p.child("maxSkew"), int64(s.MaxSkew), 1)
		c.need(p.child("topologyKey"), s.TopologyKey, labelKey)
		needOneOf(c, p.child("whenUnsatisfiable"), s.WhenUnsatisfiable, corev1.DoNotSchedule, corev1.ScheduleAnyway)
		if pairs.repeats(s.TopologyKey + " " + string(s.WhenUnsatisfiable)) {
			c.duplicate(p.child("topologyKey"), s.TopologyKey, "keep one constraint for each topologyKey and whenUnsatisfiable")
		}
		if s.MinDomains != nil && (*s.MinDomains < 1 || s.WhenUnsatisfiable != corev1.DoNotSchedule) {
			c.invalid(p.child("minDomains"), *s.MinDomains, "use 1 or more, with whenUnsatisfiable: DoNotSchedule")
		}
		c.selector(p.child("labelSelector"), s.LabelSelector)
	}
}

const (
	requiredTerms  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredTerms = "preferredDuringSchedulingIgnoredDuringExecution"
)

func (c *checker) affinity(p *place, affinity *corev1.Affinity) {
	if a := affinity.NodeAffinity; a != nil {
		c.nodeAffinity(p.child("nodeAffinity"), a)
	}
	if a := affinity.PodAffinity; a != nil {
		c.podTerms(p.child("podAffinity"), a.RequiredDuringSchedulingIgnoredDuringExecution, a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if a := affinity.PodAntiAffinity; a != nil {
		c.podTerms(p.child("podAntiAffinity"), a.RequiredDuringSchedulingIgnoredDuringExecution, a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
}

func (c *checker) nodeAffinity(p *place, a *corev1.NodeAffinity) {
	if required := a.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		terms := p.child(requiredTerms).child("nodeSelectorTerms")
		if len(required.NodeSelectorTerms) == 0 {
			c.required(terms, "list at least one term")
		}
		for i, term := range required.NodeSelectorTerms {
			c.nodeTerm(terms.index(i), term)
		}
	}
	for i, term := range a.PreferredDuringSchedulingIgnoredDuringExecution {
		at := p.child(preferredTerms).index(i)
		c.between(at.child("weight"), int64(term.Weight), 1, 100)
		c.nodeTerm(at.child("preference"), term.Preference)
	}
}

func (c *checker) nodeTerm(term *place, t corev1.NodeSelectorTerm) {
	for i, e := range t.MatchExpressions {
		p := term.child("matchExpressions").index(i)
		c.need(p.child("key"), e.Key, labelKey)
		needOneOf(c, p.child("operator"), e.Operator, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn,
			corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist, corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt)
		fits, want := true, ""
		switch e.Operator {
		case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
			fits, want = len(e.Values) > 0, "at least one value"
		case corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
			fits, want = len(e.Values) == 0, "no values"
		case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
			fits, want = len(e.Values) == 1, "one value"
		}
		if !fits {
			c.forbidden(p.child("values"), fmt.Sprintf("give %s with the operator %s", want, e.Operator))
		}
		for j, value := range e.Values {
			c.allow(p.child("values").index(j), value, labelValue)
		}
	}
}

func (c *checker) podTerms(p *place, required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
	for i := range required {
		c.podTerm(p.child(requiredTerms).index(i), &required[i])
	}
	for i := range preferred {
		at := p.child(preferredTerms).index(i)
		c.between(at.child("weight"), int64(preferred[i].Weight), 1, 100)
		c.podTerm(at.child("podAffinityTerm"), &preferred[i].PodAffinityTerm)
	}
}

func (c *checker) podTerm(p *place, term *corev1.PodAffinityTerm) {
	c.need(p.child("topologyKey"), term.TopologyKey, labelKey)
	c.selector(p.child("labelSelector"), term.LabelSelector)
	c.selector(p.child("namespaceSelector"), term.NamespaceSelector)
}

func (c *checker) selector(p *place, selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	count := len(c.errs)
	for key, value := range selector.MatchLabels {
		c.label(p.child("matchLabels").key(key), key, value)
	}
	c.sortFrom(count)
	for i, e := range selector.MatchExpressions {
		c.errs = append(c.errs, metavalidation.ValidateLabelSelectorRequirement(e,
			metavalidation.LabelSelectorValidationOptions{}, c.path(p.child("matchExpressions").index(i)))...)
	}
}
