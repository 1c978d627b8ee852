package podspec

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// ConfigMap returns the engine's scripts and files, which every member and Job mounts. It needs no image.
// It cannot tell which Pods still run, so it keeps each [model.ScriptSet] that lingers.
func ConfigMap(cluster *model.Cluster) (*corev1.ConfigMap, error) {
	c, err := resolve.Part(cluster, "engine.scripts", "engine.optionalScripts", "engine.declarations", "engine.files", "engine.groupFiles", "engine.liveFiles", "engine.configFile",
		"engine.dataDirectory", "engine.primary", "engine.start", "spec.config", "spec.groups", "spec.primary")
	if err != nil {
		return nil, err
	}
	return build.ConfigMap(c.WithLingeringScripts())
}

// Access returns the ServiceAccount of the members and Jobs, unless spec.pod names one, and the Role and
// RoleBinding for the engine's rules, if it has any. It needs nothing else but the cluster's name.
func Access(cluster *model.Cluster) ([]plan.Object, error) {
	c, err := resolve.Part(cluster, "engine.rules", "spec.pod.serviceAccountName")
	if err != nil {
		return nil, err
	}
	return build.Access(c, nil)
}

// Budgets returns the disruption budgets that let a drain take one member at a time. A single member and a quorum
// of two have none, and the primary has its own where a drain waits for a switchover. It needs nothing but the cluster's name.
func Budgets(cluster *model.Cluster) ([]*policyv1.PodDisruptionBudget, error) {
	c, err := resolve.Part(cluster, "engine.primary.primaryRole")
	if err != nil {
		return nil, err
	}
	return build.PDBs(c, c.Members, true)
}

// StatefulSet returns [Template] in a StatefulSet, whose Pods and PVCs get the same names as bare ones.
func StatefulSet(cluster *model.Cluster) (*appsv1.StatefulSet, error) {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	if err := invalid.Error(build.UnfitForStatefulSet(c)); err != nil {
		return nil, err
	}
	return build.StatefulSet(c)
}
