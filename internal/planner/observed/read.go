package observed

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Misnamed is a PVC of the cluster for which the spec has another name.
type Misnamed struct {
	Name   string
	Volume int
	Member int32
}

// readObjects sorts the objects by member, and then works out what holds for the whole cluster.
func (v *View) readObjects() {
	members := memberSet{}
	for number := range v.Cluster.Members {
		members.get(v.Cluster, number)
	}
	v.readPVCs(members)
	v.readJobs()
	v.readPods(members)
	v.Members = members.sorted()
	for _, m := range v.Members {
		m.readAnnotations(v.Cluster)
	}
	if v.readMembership(); v.Membership != nil {
		v.addListedMembers(members)
	}
	v.readLineage()
	v.readPrimaries()
	v.readOrigin()
	v.Server = v.server()
}

type memberSet map[int32]*Member

func (s memberSet) get(c *resolve.Resolved, number int32) *Member {
	if s[number] == nil {
		s[number] = &Member{
			Number: number, Name: naming.Member(c.Name, number), Wanted: number < c.Members,
			PVCs: make([]*corev1.PersistentVolumeClaim, len(c.Volumes)),
		}
	}
	return s[number]
}

func (s memberSet) sorted() []*Member {
	return slices.SortedFunc(maps.Values(s), func(a, b *Member) int { return cmp.Compare(a.Number, b.Number) })
}

func (v *View) numberOf(podName string) (int32, bool) {
	number, ok := naming.MemberOf(v.Cluster.Name, podName)
	return number, ok && number < model.MaxMembers
}

func (v *View) readPVCs(members memberSet) {
	repository := naming.RepositoryClaim(v.Cluster.Name)
	for _, pvc := range v.PVCs {
		if pvc.Name == repository {
			v.Repository = pvc
		} else if volume, number, ok := v.placeOf(pvc); ok {
			v.addPVC(members.get(v.Cluster, number), volume, pvc)
		}
	}
	for _, m := range members.sorted() {
		// A PVC that a refused change names must not keep the member from the one that it has.
		if slices.ContainsFunc(v.Misnamed, func(pvc Misnamed) bool { return pvc.Member == m.Number }) {
			continue
		}
		for _, pvc := range m.UnlabelledPVCs {
			v.addForeign(m, kind.PVC, pvc.Name)
		}
	}
}

func (v *View) addPVC(m *Member, volume string, pvc *corev1.PersistentVolumeClaim) {
	switch i := v.volumeIndex(volume); {
	case !v.HasClusterLabel(pvc):
		m.UnlabelledPVCs = append(m.UnlabelledPVCs, pvc)
	case i < 0:
		m.LeftoverPVCs = append(m.LeftoverPVCs, pvc)
	case pvc.Name == v.Cluster.ClaimName(volume, m.Number):
		m.PVCs[i] = pvc
	default:
		v.Misnamed = append(v.Misnamed, Misnamed{pvc.Name, i, m.Number})
		m.PVCs[i] = cmp.Or(m.PVCs[i], pvc)
	}
}

func (v *View) addForeign(m *Member, k *kind.Kind, name string) {
	m.Foreign, v.Foreign = true, append(v.Foreign, ForeignObject{k, name})
}

func (v *View) volumeIndex(name string) int {
	return slices.IndexFunc(v.Cluster.Volumes, func(volume resolve.Volume) bool { return volume.Name == name })
}

// placeOf returns the volume and the member that a PVC is for. One with a chosen name says so itself,
// so that it is still known once the spec has lost that name.
func (v *View) placeOf(pvc *corev1.PersistentVolumeClaim) (volume string, member int32, ok bool) {
	c := v.Cluster
	if v.HasClusterLabel(pvc) && pvc.Annotations[c.Private.Named] == pvc.Name {
		member, ok = v.numberOf(c.Base + "-" + pvc.Labels[c.Keys.Member])
		return pvc.Labels[c.Keys.Volume], member, ok
	}
	for i := range c.Spec.Volumes {
		if n := slices.Index(c.Spec.Volumes[i].ClaimNames, pvc.Name); n >= 0 {
			return c.Spec.Volumes[i].Name, int32(n), true
		}
	}
	volume, member, ok = naming.ClaimOf(c.Name, pvc.Name)
	// A copy that someone calls old-data-shop-0 has the labels of data-shop-0. It is not the PVC of a volume old-data.
	isCopy := strings.Contains(volume, "-") && v.volumeIndex(volume) < 0 && pvc.Labels[c.Keys.Volume] != volume
	return volume, member, ok && member < model.MaxMembers && !isCopy
}

func (v *View) readJobs() {
	v.Jobs = map[string]*batchv1.Job{}
	for _, job := range v.allJobs {
		if v.Ours(job) || v.IsScheduled(job) {
			v.Jobs[job.Name] = job
		}
	}
}

// IsScheduled reports whether one of the cluster's CronJobs has made a Job.
func (v *View) IsScheduled(job *batchv1.Job) bool {
	return v.HasClusterLabel(job) && slices.ContainsFunc(kind.CronJob.Names(kind.Cluster{Name: v.Cluster.Name}), func(cronJob string) bool {
		return MadeBy(job, cronJob)
	})
}

func (v *View) readPods(members memberSet) {
	for _, pod := range v.allPods {
		number, isMember := v.numberOf(pod.Name)
		ofOurSet := v.inSet && v.HasClusterLabel(pod)
		switch {
		case v.HasClusterLabel(pod) && pod.Labels[v.Cluster.Keys.Component] == naming.ComponentJob:
			v.JobPods = append(v.JobPods, pod)
		case !isMember:
		case v.Ours(pod) || ofOurSet:
			members.get(v.Cluster, number).Pod = pod
			v.readAdoptedPVCs(pod, number)
		default:
			v.addForeign(members.get(v.Cluster, number), kind.Pod, pod.Name)
		}
	}
}

// readAdoptedPVCs finds a PVC on which an adoption has started a member, and whose name left the spec before it was labelled.
func (v *View) readAdoptedPVCs(pod *corev1.Pod, member int32) {
	if !metav1.HasAnnotation(pod.ObjectMeta, v.Cluster.Private.Adopted) {
		return
	}
	for _, mounted := range pod.Spec.Volumes {
		i, pvc := v.volumeIndex(mounted.Name), mounted.PersistentVolumeClaim
		if i >= 0 && pvc != nil && pvc.ClaimName != v.Cluster.ClaimName(mounted.Name, member) {
			v.Misnamed = append(v.Misnamed, Misnamed{pvc.ClaimName, i, member})
		}
	}
}
