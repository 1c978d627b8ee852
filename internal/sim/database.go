package sim

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Disk is what a member's data claims really hold. The zero value is empty.
type Disk struct {
	// History names the line of data: a new one starts with each initialisation and each restore.
	History int
	// Rows counts the writes that it holds.
	Rows int
	// Partial says that a task has written part of it.
	Partial bool
}

// database is the engine and its agent: replication is synchronous to every ready member, and while
// the agent's objects exist it promotes only a member that has every row.
type database struct {
	// Leader is the primary's Pod, or empty.
	Leader string
	// Acked is what clients were told is stored. A scenario that asks for a restore moves it.
	Acked Disk
	// Promotions counts the changes of primary in this stage.
	Promotions int
	// Settings holds the live files that the members run with.
	Settings map[string]string

	disks map[types.UID]*Disk
	// stopped holds the members that a plan took down, until they are ready again.
	stopped    map[string]bool
	lastLeader string
	// moves counts the progress that no object shows.
	moves int
}

func newDatabase() database {
	return database{disks: map[types.UID]*Disk{}, stopped: map[string]bool{}}
}

func (s *Sim) base() string   { return naming.Base(s.Cluster.Name) }
func (s *Sim) members() int32 { return ptr.Deref(s.Cluster.Spec.Members, 3) }

func (s *Sim) wanted(pod string) bool {
	number, _ := naming.MemberOf(s.Cluster.Name, pod)
	return number < s.members()
}

func (s *Sim) agentElects() bool { return s.Cluster.Engine.Primary.By != model.ByCaller }

// Disk returns a member's disk, by its Pod's name. It follows the claim of the engine's first mount.
func (s *Sim) Disk(member string) *Disk {
	if len(s.Cluster.Engine.Mounts) == 0 {
		return &Disk{}
	}
	claim := s.Claim(s.Cluster.Engine.Mounts[0].Volume + "-" + member)
	if claim == nil {
		return &Disk{}
	}
	if s.disks[claim.UID] == nil {
		s.disks[claim.UID] = &Disk{}
	}
	return s.disks[claim.UID]
}

// remembers reports whether the agent's objects say that the cluster exists, and how far it has come.
func (s *Sim) remembers() bool {
	return slices.ContainsFunc(s.Cluster.Engine.AgentObjects, func(o model.AgentObject) bool { return s.Get(o.Kind, o.Name) != nil })
}

// fragile reports whether losing the primary now could lose rows whatever the plan does: an agent
// without memory would promote a member that is still catching up.
func (s *Sim) fragile() bool {
	return s.agentElects() && !s.remembers() && (s.Cluster.Spec.Hibernate || len(s.stopped) > 0 || int32(len(s.MemberPods())) < s.members() || //nolint:gosec // A few Pods.
		len(s.MemberPods()) < 2 || slices.ContainsFunc(s.MemberPods(), func(pod *corev1.Pod) bool { return !ready(pod) }))
}

// open starts a member's database, and reports whether it is ready.
func (s *Sim) open(pod *corev1.Pod) bool {
	disk := s.Disk(pod.Name)
	for _, claim := range ClaimsOf(pod) {
		if claim != naming.RepositoryClaim(s.Cluster.Name) && len(s.Users(claim)) > 1 {
			s.Failf("%s starts while a Job uses its claim %s", pod.Name, claim)
		}
	}
	switch {
	case disk.Partial:
		s.Failf("%s starts on a half-filled claim", pod.Name)
	case disk.History != 0 && disk.History != s.Acked.History:
		s.Failf("%s starts on data of history %d, and the cluster is on %d", pod.Name, disk.History, s.Acked.History)
	case ready(s.Pod(s.Leader)):
		*disk = *s.Disk(s.Leader)
	case disk.History != 0:
	case s.remembers() || !s.agentElects() && !s.hasPrimaryRole(pod):
		return false
	case slices.ContainsFunc(s.MemberPods(), ready):
		// It finds a peer that is about to be promoted.
		return false
	case s.Acked.History != 0 && len(s.Cluster.Engine.Mounts) > 0:
		s.Failf("%s initialises an empty database while the cluster has data", pod.Name)
	default:
		s.Acked = Disk{History: s.head()}
		*disk = s.Acked
	}
	s.Settings = s.liveFiles()
	return true
}

func (s *Sim) liveFiles() map[string]string {
	files := map[string]string{}
	if configMap, ok := s.Get("ConfigMap", naming.ConfigMap(s.Cluster.Name)).(*corev1.ConfigMap); ok {
		for name := range s.Cluster.Engine.LiveFiles {
			files[name] = configMap.Data[name]
		}
	}
	return files
}

func (s *Sim) roles() (primary, replica string) {
	form := s.Cluster.Engine.Primary
	if primary = form.PrimaryRole; primary == "" {
		primary = "primary"
	}
	if replica = form.ReplicaRole; replica == "" {
		replica = "replica"
	}
	return primary, replica
}

func (s *Sim) hasPrimaryRole(pod *corev1.Pod) bool {
	primary, _ := s.roles()
	return pod.Labels[s.Keys.Role] == primary
}

func (s *Sim) labelRole(pod *corev1.Pod) {
	if !s.agentElects() {
		return
	}
	role, replica := s.roles()
	if pod.Name != s.Leader {
		role = replica
	}
	pod.Labels[s.Keys.Role] = role
}

func (s *Sim) elect() {
	if leader := s.Pod(s.Leader); ready(leader) && s.hasPrimaryRole(leader) {
		return
	}
	s.Leader = ""
	var best *corev1.Pod
	for _, pod := range s.MemberPods() {
		if ready(pod) && (s.agentElects() || s.hasPrimaryRole(pod)) && (best == nil || s.Disk(pod.Name).Rows > s.Disk(best.Name).Rows) {
			best = pod
		}
	}
	if best != nil && (!s.remembers() || s.Disk(best.Name).Rows >= s.Acked.Rows) {
		s.Promote(best.Name)
	}
}

// Promote makes a ready member the primary.
func (s *Sim) Promote(name string) {
	if disk := s.Disk(name); len(s.Cluster.Engine.Mounts) > 0 && (disk.History != s.Acked.History || disk.Rows < s.Acked.Rows) {
		s.Failf("rows lost: %s becomes the primary with %+v, and clients were told %+v", name, *disk, s.Acked)
	}
	s.Log(" ", name, "is the primary")
	if name != s.lastLeader {
		s.Promotions++
	}
	old := s.Pod(s.Leader)
	s.Leader, s.lastLeader = name, name
	s.moves++
	for _, pod := range []*corev1.Pod{old, s.Pod(name)} {
		if pod != nil && s.agentElects() {
			Edit(s.Server, pod, s.labelRole)
		}
	}
	for _, object := range s.Cluster.Engine.AgentObjects {
		if s.Get(object.Kind, object.Name) == nil {
			s.Put(s.agentObject(object))
		}
	}
}

func (s *Sim) agentObject(object model.AgentObject) plan.Object {
	kind := metav1.TypeMeta{APIVersion: "v1", Kind: object.Kind}
	meta := metav1.ObjectMeta{Name: object.Name, Namespace: s.Cluster.Namespace, Labels: s.Keys.MemberSelector(s.Cluster.Name)}
	if object.Kind == "Endpoints" {
		return &corev1.Endpoints{TypeMeta: kind, ObjectMeta: meta}
	}
	return &corev1.ConfigMap{TypeMeta: kind, ObjectMeta: meta}
}

func (s *Sim) writeRow() {
	if !ready(s.Pod(s.Leader)) {
		return
	}
	s.Acked.Rows++
	for _, pod := range s.MemberPods() {
		if ready(pod) {
			*s.Disk(pod.Name) = s.Acked
		}
	}
}
