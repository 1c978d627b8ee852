package observed

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Queries asks for what [Read] reads: PVCs, Jobs and Pods, in that order, and the agent's objects.
// Pods come after the objects that lead to them, so that a caller who reads in order never sees a
// Job or an annotation without the Pod that came before it.
func Queries(c *resolve.Resolved) []plan.Query {
	own := ownQueries(c)
	return append([]plan.Query{own.pvcs, own.jobs, own.pods}, AgentQueries(c)...)
}

type memberQueries struct{ pvcs, jobs, pods plan.Query }

func ownQueries(c *resolve.Resolved) memberQueries {
	return resolve.MemoValue(c, "members' queries", func(c *resolve.Resolved) memberQueries {
		return memberQueries{pvcQuery(c), jobQuery(c), podQuery(c)}
	})
}

// Query asks for the cluster's objects of one kind, and for whatever has one of the given names.
func Query(c *resolve.Resolved, k *kind.Kind, names ...string) plan.Query {
	return plan.Query{APIVersion: k.APIVersion, Kind: k.Name, Namespace: c.Namespace, Selector: c.Keys.ClusterSelector(c.Name), Names: names}
}

func podQuery(c *resolve.Resolved) plan.Query {
	names := make([]string, c.Members)
	for member := range c.Members {
		names[member] = naming.Member(c.Name, member)
	}
	return Query(c, kind.Pod, names...)
}

func pvcQuery(c *resolve.Resolved) plan.Query {
	names := make([]string, 0, int(c.Members)*len(c.Volumes)+1)
	for member := range c.Members {
		for _, volume := range c.Volumes {
			names = append(names, c.ClaimName(volume.Name, member))
		}
	}
	for _, volume := range c.Volumes {
		names = append(names, volume.ClaimNames[min(int(c.Members), len(volume.ClaimNames)):]...)
	}
	if c.Spec.Backup != nil {
		names = append(names, naming.RepositoryClaim(c.Name))
	}
	return Query(c, kind.PVC, names...)
}

func jobQuery(c *resolve.Resolved) plan.Query {
	var names []string
	for _, task := range slices.Sorted(maps.Keys(c.Engine.Tasks)) {
		perMember := task == model.TaskClone || task == model.TaskDiscard || task == model.TaskInspect
		if !perMember {
			names = append(names, naming.Job(c.Name, string(task)))
		}
	}
	return Query(c, kind.Job, names...)
}

// AgentQueries asks for the objects in which the engine's agent keeps its lock and its memory.
func AgentQueries(c *resolve.Resolved) []plan.Query {
	var queries []plan.Query
	for _, object := range c.Engine.AgentObjects {
		i := slices.IndexFunc(queries, func(q plan.Query) bool { return q.Kind == object.Kind })
		if i < 0 {
			i = len(queries)
			queries = append(queries, plan.Query{APIVersion: kind.AgentAPIVersion(object.Kind), Kind: object.Kind, Namespace: c.Namespace})
		}
		queries[i].Names = append(queries[i].Names, object.Name)
	}
	return queries
}

// SnapshotQuery asks for VolumeSnapshots by name, on a server that may not know the kind.
func SnapshotQuery(c *resolve.Resolved, names ...string) plan.Query {
	return plan.Query{APIVersion: kind.Snapshot.APIVersion, Kind: kind.Snapshot.Name, Namespace: c.Namespace, Names: names, Optional: true}
}

// Objects returns the objects that answer a query, sorted by name.
func (v *View) Objects(query plan.Query) []plan.Object {
	objects, err := v.answers.Find(query)
	v.failed(err)
	return objects
}

// Unserved reports whether the API server has said that it does not know a kind.
func (v *View) Unserved(k *kind.Kind) bool {
	return slices.ContainsFunc(v.answers, func(a plan.Answer) bool {
		return a.Unserved && a.Query.APIVersion == k.APIVersion && a.Query.Kind == k.Name
	})
}

// Find is [View.Objects] with a type.
func Find[T any](v *View, query plan.Query) []*T {
	objects := v.Objects(query)
	typed := make([]*T, len(objects))
	for i, obj := range objects {
		var err error
		if typed[i], err = converge.As[T](obj); v.failed(err) {
			return nil
		}
	}
	return typed
}

// Live returns the object that has one of the cluster's names, whoever's it is, or nil.
func Live[T any](v *View, k *kind.Kind, name string) *T {
	found := Find[T](v, plan.Query{APIVersion: k.APIVersion, Kind: k.Name, Namespace: v.Cluster.Namespace, Names: []string{name}})
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

// StorageClass is the part of that kind which a plan reads. The whole would bring its API group into every program.
type StorageClass struct {
	metav1.ObjectMeta    `json:"metadata"`
	Provisioner          string `json:"provisioner"`
	AllowVolumeExpansion bool   `json:"allowVolumeExpansion"`
}

// StorageClassQuery asks for every storage class, if the caller may read them.
func StorageClassQuery() plan.Query {
	return plan.Query{APIVersion: "storage.k8s.io/v1", Kind: "StorageClass", All: true, Optional: true}
}
