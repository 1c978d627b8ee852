package sim

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// fault is something that stays broken until it is mended, with what it applies to.
type fault struct {
	kind   faultKind
	target string
}

type faultKind string

const (
	// dead is a member's node. Its Pods stay, unready and then terminating, with their labels.
	dead faultKind = "dead"
	// severed goes with dead, and says that the member runs all the same.
	severed faultKind = "severed"
	// stalled is a member, or "jobs", whose new Pods are never scheduled; or "facts", which the members no longer renew.
	stalled faultKind = "stalled"
	// unready is a member that fails one probe.
	unready faultKind = "unready"
	// lagging is a replica that stays ready and gets no rows.
	lagging faultKind = "lagging"
	// failing is a task, "jobs", "seed" or "snapshot".
	failing faultKind = "failing"
	// refused is a member's Pod, an image, "PVCs", "jobs", "files", "services" or "patches".
	refused faultKind = "refused"
)

func (k faultKind) on(target string) fault { return fault{k, target} }

type faults map[fault]bool

// Fail makes a task, "seed" or "snapshot" fail from now on, and nothing else. An empty name mends that.
func (s *Sim) Fail(what string) { s.faults = faults{failing.on(what): true} }

// refuses is admission: a quota, a policy or a webhook.
func (s *Sim) refuses(action plan.Action) bool {
	what := map[string]string{
		"Create Pod": action.Ref.Name, "Create " + pvcKind: "claims", "Create Job": "jobs",
		"Apply ConfigMap": "files", "Apply Service": "services", "Patch " + pvcKind: "patches",
	}
	if pod, ok := action.Object.(*corev1.Pod); ok && s.faults[refused.on(pod.Spec.Containers[0].Image)] {
		return true
	}
	if pod, ok := action.Replacement.(*corev1.Pod); ok && s.faults[refused.on(pod.Spec.Containers[0].Image)] {
		return true
	}
	return len(s.faults) > 0 && s.faults[refused.on(what[string(action.Verb)+" "+action.Ref.Kind])]
}

// faultSteps holds what can go wrong, by its verb. Each reports whether it could happen.
var faultSteps = map[string]func(s *Sim, target string) bool{
	"evict":    onPod(func(s *Sim, pod *corev1.Pod) { s.noteEviction(pod); s.Terminate(pod) }),
	"kill":     onPod((*Sim).kill),
	"blip":     onPod((*Sim).blip),
	"failover": (*Sim).handOver,
	"die":      (*Sim).die,
	"vanish":   (*Sim).vanish,
	"sever":    (*Sim).sever,
	"isolate":  (*Sim).isolate,
	// force removes a Pod without waiting for its node.
	"force":    (*Sim).force,
	"stall":    lasting(stalled),
	"lag":      lasting(lagging),
	"fail":     lasting(failing),
	"refuse":   lasting(refused),
	"lose":     (*Sim).loseVolume,
	"wipe":     func(s *Sim, member string) bool { return s.deletePVCs(member, len(dataVolumes(s.accepted))) },
	"tear":     func(s *Sim, member string) bool { return s.deletePVCs(member, 1) },
	"disaster": (*Sim).loseEverything,
	"drop":     (*Sim).dropService,
	"cancel":   onJobs(func(s *Sim, job *batchv1.Job) { s.Terminate(job) }),
	"suspend":  onJobs((*Sim).suspend),
	"forget":   func(s *Sim, _ string) bool { s.State = model.State{}; return s.catchUp() },
	"rewind":   func(s *Sim, _ string) bool { s.State = s.olderState; return s.catchUp() },
	"cron":     func(s *Sim, _ string) bool { return s.fireSchedule() },
	"retire":   (*Sim).retireOld,
	"revive":   (*Sim).reviveOld,
	"tidy":     (*Sim).deleteOwnPVCs,
	"usurp":    (*Sim).usurp,
	// yield is the other cluster becoming a standby of this one.
	"yield": func(s *Sim, _ string) bool {
		was := s.site
		s.otherWrites, s.otherLacks = false, false
		return was != s.site
	},
	// rise is the other cluster being promoted.
	"rise": func(s *Sim, _ string) bool {
		was := s.site
		s.otherWrites = true
		return was != s.site
	},
	"unmark":    (*Sim).stripAnnotations,
	"downgrade": (*Sim).downgrade,
	"mend":      (*Sim).mend,
}

func lasting(kind faultKind) func(*Sim, string) bool {
	return func(s *Sim, target string) bool {
		was := s.faults[kind.on(target)]
		s.faults[kind.on(target)] = true
		return !was
	}
}

func onPod(do func(*Sim, *corev1.Pod)) func(*Sim, string) bool {
	return func(s *Sim, member string) bool {
		pod, version := s.Pod(member), s.head()
		if pod != nil && pod.DeletionTimestamp == nil && !ended(pod) {
			do(s, pod)
		}
		return s.head() != version
	}
}

func onJobs(do func(*Sim, *batchv1.Job)) func(*Sim, string) bool {
	return func(s *Sim, _ string) bool {
		version := s.head()
		for _, job := range s.jobs() {
			do(s, job)
		}
		return s.head() != version
	}
}

func (s *Sim) noteEviction(pod *corev1.Pod) {
	s.evicted[pod.Name] = Ready(pod) && s.seenReady[pod.UID]
}

func (s *Sim) kill(pod *corev1.Pod) {
	if !s.faults[dead.on(pod.Name)] {
		s.setStatus(pod, corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted"})
	}
}

func (s *Sim) blip(pod *corev1.Pod) {
	if s.serves(pod) {
		s.faults[unready.on(pod.Name)] = true
		s.failProbes(pod)
	}
}

func (s *Sim) failProbes(pod *corev1.Pod) {
	s.setStatus(pod, corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{s.readiness(corev1.ConditionFalse)}})
}

func (s *Sim) force(member string) bool {
	pod := s.Pod(member)
	if pod != nil {
		s.Remove("Pod", member)
		// Whoever does that has seen to it that the machine is off.
		delete(s.faults, severed.on(member))
	}
	return pod != nil
}

func (s *Sim) suspend(job *batchv1.Job) {
	if !finished(job) && job.Spec.Suspend == nil {
		Edit(s.Server, job, func(job *batchv1.Job) { job.Spec.Suspend = ptr.To(true) })
	}
}

// loseVolume takes the volume from under a PVC, and the member's Pod with it.
func (s *Sim) loseVolume(member string) bool {
	pvc := s.dataPVCs(member)[0]
	if pvc == nil || pvc.Status.Phase != corev1.ClaimBound || s.unadopted() {
		return false
	}
	s.disks[pvc.UID] = Disk{Partial: true}
	Edit(s.Server, pvc, func(pvc *corev1.PersistentVolumeClaim) { pvc.Status.Phase = corev1.ClaimLost })
	s.stopUsers(pvc)
	return true
}

// deletePVCs deletes the last so many of a member's PVCs, and the Pods that hold them back.
func (s *Sim) deletePVCs(member string, count int) bool {
	pvcs, version := s.dataPVCs(member), s.head()
	for _, pvc := range pvcs[len(pvcs)-count:] {
		if pvc != nil && !s.unadopted() {
			s.Terminate(pvc)
			s.stopUsers(pvc)
		}
	}
	return s.head() != version
}

func (s *Sim) stopUsers(pvc *corev1.PersistentVolumeClaim) {
	delete(s.faults, severed.on(s.memberOf(pvc)))
	delete(s.stopped, s.memberOf(pvc))
	delete(s.evicted, s.memberOf(pvc))
	for _, pod := range s.users(pvc.Name) {
		if pod.Name == s.memberOf(pvc) {
			s.Terminate(pod)
		} else {
			s.Remove("Pod", pod.Name)
		}
	}
}

// stripAnnotations leaves the PVCs with only the marks that the first release wrote.
func (s *Sim) stripAnnotations(string) bool {
	for _, pvc := range s.List(pvcKind) {
		Edit(s.Server, pvc, func(pvc plan.Object) {
			for _, key := range []string{s.Private.Standing, s.Private.StalePrimary, s.Private.Origin, s.Private.DataVolumes, s.Private.LastPod} {
				delete(pvc.GetAnnotations(), key)
			}
		})
	}
	return true
}

// downgrade is a failover under the first release, which gives the new primary a term and knows no standings.
func (s *Sim) downgrade(member string) bool {
	if !s.handOver(member) {
		return false
	}
	for _, pvc := range s.dataPVCs(member) {
		Edit(s.Server, pvc, func(pvc *corev1.PersistentVolumeClaim) { pvc.Annotations[s.Private.Term] = "100" })
	}
	return true
}

func (s *Sim) dropService(name string) bool {
	exists := s.Get("Service", name) != nil
	s.Remove("Service", name)
	return exists
}

// mend ends every fault. A member whose node returns unnoticed hears from its agent at once.
func (s *Sim) mend(string) bool {
	mended, unnoticed := len(s.faults) > 0, s.misleads()
	clear(s.faults)
	s.usedBytes = 0
	for _, pod := range s.MemberPods() {
		if !Ready(pod) && len(pod.Status.Conditions) > 1 {
			// Its kubelet reports again.
			s.failProbes(pod)
		}
	}
	if unnoticed {
		s.runAgent()
	}
	return mended
}
