// Package podspec makes a member's Pod, and holds the tools that work on any Pod: injecting a
// sidecar, forking a helper, and classifying drift. The tools need no model of a cluster:
//
//	exporter := model.Sidecar{Container: corev1.Container{Name: "metrics", Image: "registry.example/exporter:1"}}
//	spec, err := podspec.Inject(&pod.Spec, podspec.Injection{Container: "db", Sidecars: []model.Sidecar{exporter}})
package podspec

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// Pod returns a member's Pod, stamped so that its drift can be told later. Members count from 0.
// It meets the restricted Pod Security Standard and has a read-only root, unless the model says otherwise.
func Pod(cluster *model.Cluster, member int32) (*corev1.Pod, error) {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	if err := resolve.CheckMember(member); err != nil {
		return nil, err
	}
	pods, err := build.NewPods(c)
	if err != nil {
		return nil, err
	}
	return pods.Pod(member)
}

// Template returns what all members' Pods have in common, for a StatefulSet. It has no hostname and
// no volumes for the PVCs, since the StatefulSet supplies those.
func Template(cluster *model.Cluster) (*corev1.PodTemplateSpec, error) {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return build.Template(c)
}
