package driver

import (
	"encoding/json"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
)

// maxRecorded keeps the copy of a spec from making its resource too large to store.
const maxRecorded = 256 << 10

// modelled is what Model has made of a spec.
type modelled struct {
	// cluster is as far as Model came.
	cluster *model.Cluster
	// compiled is nil unless the cluster is valid.
	compiled *podwright.Compiled
	fieldErr error
}

// model calls Model every time, since that may read more than the resource. The whole model that it makes is the key
// under which an earlier compilation, which may be nil, is used again.
func (o Operator[R]) model(resource R, owner *metav1.OwnerReference, earlier *podwright.Compiled) modelled {
	cluster := &model.Cluster{Name: resource.GetName(), Namespace: resource.GetNamespace(), Owner: owner, Environment: *o.Environment.DeepCopy()}
	if o.tenantsByDefault() {
		cluster.Environment.Tenant = &model.Tenant{}
	}
	made := modelled{cluster: cluster, fieldErr: o.Model(resource, cluster)}
	switch {
	case made.fieldErr != nil:
	case earlier.Matches(cluster):
		made.compiled = earlier
	default:
		made.compiled, made.fieldErr = podwright.Compile(cluster)
	}
	if made.fieldErr != nil && !isError(made.fieldErr) {
		made.fieldErr = field.Invalid(field.NewPath("spec"), field.OmitValueType{}, made.fieldErr.Error())
	}
	return made
}

// tenantsByDefault reports whether the author has said nothing about whom to trust.
func (o Operator[R]) tenantsByDefault() bool { return !o.TrustSpecs && o.Environment.Tenant == nil }

// choose returns a turn for the newest spec, or else for the last valid one.
// It brings the record of the last valid spec up to date.
func (o Operator[R]) choose(resource R, newest modelled, status *Status, earlier *podwright.Compiled) *clusterPass {
	t := &clusterPass{
		input:    podwright.Input{Cluster: newest.cluster, Compiled: newest.compiled, State: status.State, Deleting: resource.GetDeletionTimestamp() != nil},
		reported: status.findings(),
	}
	if newest.fieldErr == nil {
		if status.LastValidSpec = specOf(resource); len(status.LastValidSpec) > maxRecorded {
			status.LastValidSpec = ""
		}
		status.TenantRulesMet = !o.TrustSpecs
		return t
	}
	last, usable := o.recorded(resource, newest.cluster.Owner, earlier)
	if !usable {
		t.input.Compiled = nil
		t.doWithout(newest.fieldErr)
		return t
	}
	holdBack(last.cluster, &newest.cluster.Spec)
	t.input.Cluster, t.input.Compiled, t.setAside = last.cluster, last.compiled, newest.fieldErr
	return t
}

// recorded returns the model of the last valid spec. The record is a spec and not a model, so that it gets
// today's engine and environment, and has to pass today's rules.
//
// The exception is a spec that was accepted while specs were trusted. Rules that the author never asked for must
// not keep a running cluster's evicted members from returning. Setting Environment.Tenant ends that.
func (o Operator[R]) recorded(resource R, owner *metav1.OwnerReference, compiled *podwright.Compiled) (_ modelled, usable bool) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(resource)
	var spec map[string]any
	if err != nil || utiljson.Unmarshal([]byte(o.Status(resource).LastValidSpec), &spec) != nil {
		return modelled{}, false
	}
	fields["spec"] = spec
	earlier, fieldErr, err := decodeResource[R](fields)
	if err != nil || fieldErr != nil {
		return modelled{}, false
	}
	last := o.model(earlier, owner, compiled)
	if last.fieldErr != nil && o.tenantsByDefault() && !o.Status(resource).TenantRulesMet {
		o.TrustSpecs = true
		last = o.model(earlier, owner, compiled)
	}
	return last, last.fieldErr == nil
}

// holdBack takes from an invalid edit the wishes that only prevent something. A typo beside them must not cost data.
func holdBack(last *model.Cluster, edited *model.Spec) {
	spec := &last.Spec
	if edited.Claims.WhenScaled != model.Delete {
		spec.Claims.WhenScaled = model.Retain
	}
	if edited.Claims.WhenDeleted != model.Delete {
		spec.Claims.WhenDeleted = model.Retain
	}
	if edited.Claims.WhenChanged != model.Delete {
		spec.Claims.WhenChanged = model.Retain
	}
	if edited.Claims.WhenNodeLost != model.Delete {
		spec.Claims.WhenNodeLost = model.Retain
	}
	if !reflect.DeepEqual(edited.Rebuild, spec.Rebuild) {
		spec.Rebuild = nil
	}
	// A spec that is empty says only that Model failed before it came to it.
	removed := edited.Restore == nil && !reflect.ValueOf(*edited).IsZero()
	if spec.Restore != nil && (removed || edited.Restore != nil && !edited.Restore.Enabled) {
		spec.Restore.Enabled = false
	}
	spec.Rollout.Paused = spec.Rollout.Paused || edited.Rollout.Paused
	spec.Rollout.HoldPrimary = spec.Rollout.HoldPrimary || edited.Rollout.HoldPrimary
	refit(last)
}

// refit lets a valid cluster keep its engine after a change to fields that only the planner reads.
func refit(cluster *model.Cluster) {
	if cluster.Engine.MadeFor != "" {
		// Its spec had a fingerprint, and so has one now.
		cluster.Engine.MadeFor, _ = model.Fingerprint(cluster)
	}
}

// specOf returns a resource's spec as JSON. It is empty if there is none.
func specOf(resource client.Object) string {
	var fields struct{ Spec json.RawMessage }
	if text, err := json.Marshal(resource); err != nil || json.Unmarshal(text, &fields) != nil {
		return ""
	}
	return string(fields.Spec)
}
