package kind

import (
	"slices"
	"strings"
)

// The kinds that a cluster has only among its further objects: those that are neither members nor what every cluster needs.
var (
	Deployment     = &Kind{APIVersion: "apps/v1", Name: "Deployment", Guard: guardDeployment}
	NetworkPolicy  = &Kind{APIVersion: "networking.k8s.io/v1", Name: "NetworkPolicy"}
	Certificate    = &Kind{APIVersion: "cert-manager.io/v1", Name: "Certificate"}
	PodMonitor     = &Kind{APIVersion: "monitoring.coreos.com/v1", Name: "PodMonitor"}
	PrometheusRule = &Kind{APIVersion: "monitoring.coreos.com/v1", Name: "PrometheusRule"}

	// More lists them. An engine may bring others.
	More = []*Kind{Deployment, NetworkPolicy, Certificate, PodMonitor, PrometheusRule}
)

// Of returns the row of a kind, or a new one with no rules if the table has none.
func Of(apiVersion, name string) *Kind {
	for _, table := range [...][]*Kind{All, More} {
		for _, k := range table {
			if k.APIVersion == apiVersion && k.Name == name {
				return k
			}
		}
	}
	return &Kind{APIVersion: apiVersion, Name: name}
}

// Group returns the API group, which is empty for the core one.
func (k *Kind) Group() string { return k.APIVersion[:max(0, strings.Index(k.APIVersion, "/"))] }

// Is reports whether two rows are one kind, in whichever versions.
func (k *Kind) Is(other *Kind) bool {
	return k == other || k.Name == other.Name && k.Group() == other.Group()
}

// Custom reports whether a server may lack the kind.
func (k *Kind) Custom() bool {
	return strings.Contains(k.Group(), ".") && k != NetworkPolicy && !k.Synced
}

// Listable reports whether an engine may list objects of this kind. Steps decide about the others, and no plan holds a Secret.
func (k *Kind) Listable() bool {
	return !slices.ContainsFunc([]*Kind{PVC, Pod, StatefulSet, Job, Snapshot, {APIVersion: "v1", Name: "Secret"}}, k.Is)
}

// AgentAPIVersion returns the version of a kind in which an agent may keep its lock.
func AgentAPIVersion(name string) string {
	if name == "Lease" {
		return "coordination.k8s.io/v1"
	}
	return "v1"
}
