// Package kind is the one table of the kinds of object that a cluster has. Validation, the builders,
// overlays and the planner all read it. docs/architecture.md says what a new kind needs beside its row.
package kind

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/naming"
)

// Kind describes one kind of object.
type Kind struct {
	APIVersion, Name string
	// Names returns the names that a cluster's objects of this kind can have. It is nil for a kind
	// whose objects are named after members, volumes or tasks.
	Names func(Cluster) []string
	// Synced says that Next asks for these names, and applies, repairs and prunes what has them.
	Synced bool
	// Occasional says that a steady state may lack these objects, so that an overlay may wait for them.
	Occasional bool
	// Needed reports whether a member cannot start without the object of this name. Nil means never.
	Needed func(cluster Cluster, name string) bool
	// HoldsData keeps the owner reference off, so that garbage collection never takes the data.
	HoldsData bool
	// Guard shows g the parts of an object, beyond its metadata, that no overlay may change.
	Guard func(g Guard, obj metav1.Object)
}

// Cluster is what the names of a cluster's objects depend on.
type Cluster struct {
	Name string
	// PeerService, PrimaryService and ReplicaService are names that can be chosen.
	PeerService, PrimaryService, ReplicaService string
	// ByEndpoints says that an agent writes the leader Service's Endpoints.
	ByEndpoints bool
	// WatchesNodes says that the primary may have a budget of its own.
	WatchesNodes bool
	// Protected lists the agent's objects that need a Service of their name.
	Protected []string
	// Clients lists the Services for clients beyond those of the primary and the replicas.
	Clients []string
}

// The kinds.
var (
	ServiceAccount = &Kind{APIVersion: "v1", Name: "ServiceAccount", Names: one(naming.ServiceAccount), Synced: true, Needed: always}
	Role           = &Kind{APIVersion: "rbac.authorization.k8s.io/v1", Name: "Role", Names: one(naming.ServiceAccount), Synced: true, Needed: always}
	RoleBinding    = &Kind{APIVersion: "rbac.authorization.k8s.io/v1", Name: "RoleBinding", Names: one(naming.ServiceAccount), Synced: true, Needed: always}
	ConfigMap      = &Kind{APIVersion: "v1", Name: "ConfigMap", Names: one(naming.ConfigMap), Synced: true, Needed: always}
	Service        = &Kind{APIVersion: "v1", Name: "Service", Names: services, Synced: true, Needed: servesMembers, Guard: guardService}
	PDB            = &Kind{APIVersion: "policy/v1", Name: "PodDisruptionBudget", Names: pdbs, Synced: true, Occasional: true, Guard: guardPDB}
	PVC            = &Kind{APIVersion: "v1", Name: "PersistentVolumeClaim", HoldsData: true}
	Pod            = &Kind{APIVersion: "v1", Name: "Pod", Guard: guardPod}
	StatefulSet    = &Kind{APIVersion: "apps/v1", Name: "StatefulSet", Names: one(naming.Base), Occasional: true, Guard: guardStatefulSet}
	Job            = &Kind{APIVersion: "batch/v1", Name: "Job", Guard: guardJob}
	CronJob        = &Kind{APIVersion: "batch/v1", Name: "CronJob", Names: cronJobs, Synced: true, Guard: guardCronJob}
	EndpointSlice  = &Kind{APIVersion: "discovery.k8s.io/v1", Name: "EndpointSlice", Names: endpointSlices, Synced: true, Occasional: true}
	Endpoints      = &Kind{APIVersion: "v1", Name: "Endpoints", Names: endpoints, Synced: true, Occasional: true}
	Snapshot       = &Kind{APIVersion: "snapshot.storage.k8s.io/v1", Name: "VolumeSnapshot"}

	// All lists the kinds in the order in which to apply them.
	All = []*Kind{ServiceAccount, Role, RoleBinding, ConfigMap, Service, PDB, PVC, Pod, StatefulSet, Job, CronJob, EndpointSlice, Endpoints, Snapshot}
)

// Type returns what an object of this kind begins with.
func (k *Kind) Type() metav1.TypeMeta { return metav1.TypeMeta{APIVersion: k.APIVersion, Kind: k.Name} }

func one(name func(string) string) func(Cluster) []string {
	return func(c Cluster) []string { return []string{name(c.Name)} }
}

func always(Cluster, string) bool { return true }

func services(c Cluster) []string {
	names := []string{c.PeerService, c.PrimaryService, c.ReplicaService}
	if c.ByEndpoints {
		names = append(names, naming.Scope(c.Name))
	}
	return append(append(names, c.Protected...), c.Clients...)
}

// servesMembers leaves out the clients' Services, which a server may refuse for a node port that is taken.
func servesMembers(c Cluster, name string) bool {
	return name == c.PeerService || name != naming.Scope(c.Name) && slices.Contains(c.Protected, name)
}

func pdbs(c Cluster) []string {
	if c.WatchesNodes {
		return []string{naming.Base(c.Name), naming.PrimaryBudget(c.Name)}
	}
	return []string{naming.Base(c.Name)}
}

func cronJobs(c Cluster) []string {
	return []string{naming.CronJob(c.Name), naming.DifferentialCronJob(c.Name), naming.IncrementalCronJob(c.Name), naming.VerifyCronJob(c.Name)}
}

func endpoints(c Cluster) []string {
	if !c.ByEndpoints {
		return nil
	}
	return []string{c.PrimaryService}
}

func endpointSlices(c Cluster) []string {
	if !c.ByEndpoints {
		return nil
	}
	return []string{naming.EndpointSlice(c.Name, "IPv4"), naming.EndpointSlice(c.Name, "IPv6")}
}
