package sim

import (
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// This file has what happens with nobody watching: a window that opens and closes, and data that outgrows its volume.

// oddHours is closed at first, and each step wait opens or closes it.
var oddHours = model.Window{Start: "0 1-23/2 * * *", Duration: "1h"}

func setWindow(_ *Sim, c *model.Cluster, how string) {
	if c.Spec.Rollout.Window = nil; how != "off" {
		c.Spec.Rollout.Window = oddHours.DeepCopy()
	}
}

func setMaxSize(_ *Sim, c *model.Cluster, size string) {
	c.Spec.Volumes[0].MaxSize = nil
	if limit, err := resource.ParseQuantity(size); err == nil {
		c.Spec.Volumes[0].MaxSize = &limit
	}
}

// clock returns the time as an operator passes it. The simulator reads no zone files, so only the zone's name is right.
func (s *Sim) clock() time.Time {
	if window := s.Cluster.Spec.Rollout.Window; window != nil && window.TimeZone != "" {
		return s.now.In(time.FixedZone(window.TimeZone, 0))
	}
	return s.now
}

// AwaitWindow lets the time pass that the last plan waits for, and reports whether it waits for a window.
func (s *Sim) AwaitWindow() bool {
	waits := slices.ContainsFunc(s.Result.Notes, func(note plan.Note) bool { return note.Reason == plan.ReasonWindowClosed })
	if waits {
		s.transcript.event("the window opens")
		s.now = s.Result.LookAgainAt
	}
	return waits
}

// checkWindow forbids, while the window is closed, what takes a ready member or the primary from its clients.
func (s *Sim) checkWindow(action plan.Action, live plan.Object) {
	spec := &s.Cluster.Spec
	isClosed := spec.Rollout.Window != nil && *spec.Rollout.Window == oddHours && s.now.Hour()%2 == 0
	if !isClosed || s.mayStopAll() || spec.Rebuild != nil {
		return
	}
	pod, isPod := live.(*corev1.Pod)
	hasLeft := isPod && s.peers() && !slices.Contains(s.listed("members"), pod.Name)
	if isPod && action.Verb == plan.Delete && Ready(pod) && s.wanted(pod.Name) && !hasLeft {
		s.Failf("%s while the window is closed", action)
	}
	if job, isJob := action.Object.(*batchv1.Job); isJob && job.Labels[s.Keys.Task] == string(model.TaskSwitchover) {
		s.Failf("%s while the window is closed", action)
	}
}

// fill has the data grow to a percentage of the first member's PVC.
func (s *Sim) fill(percent int64) {
	if pvc := s.dataPVCs(s.member(0))[0]; pvc != nil {
		s.usedBytes = pvc.Spec.Resources.Requests.Storage().Value() / 100 * percent
	}
}

// measure has a member state how full its first volume is. The storage grows a file system as soon as it is asked to.
func (s *Sim) measure(pod *corev1.Pod) {
	volume := s.Cluster.Spec.Volumes[0]
	matters := s.usedBytes > 0 || volume.MaxSize != nil || pod.Annotations[s.Keys.Facts] != ""
	if !matters || pod.Status.Phase != corev1.PodRunning || s.faults[dead.on(pod.Name)] || s.faults[stalled.on("facts")] {
		return
	}
	pvc := s.dataPVCs(pod.Name)[0]
	if pvc == nil {
		return
	}
	size := pvc.Spec.Resources.Requests.Storage().Value()
	facts := fmt.Sprintf(`{"volumes":{%q:{"bytes":%d,"usedPercent":%d}}}`, volume.Name, size, min(100, s.usedBytes/(size/100)))
	if pod.Annotations[s.Keys.Facts] != facts {
		Edit(s.Server, pod, func(pod *corev1.Pod) { metav1.SetMetaDataAnnotation(&pod.ObjectMeta, s.Keys.Facts, facts) })
	}
}

// checkNewPVC requires room for the data, as far as maxSize allows and the primary's PVC has it.
func (s *Sim) checkNewPVC(pvc *corev1.PersistentVolumeClaim) {
	volume := s.Cluster.Spec.Volumes[0]
	if volume.MaxSize == nil || pvc.Labels[s.Keys.Volume] != volume.Name || s.Leader == "" || !s.wanted(s.Leader) {
		return
	}
	if source := s.dataPVCs(s.Leader)[0]; source != nil {
		needed := min(s.usedBytes, volume.MaxSize.Value(), source.Spec.Resources.Requests.Storage().Value())
		if pvc.Spec.Resources.Requests.Storage().Value() < needed {
			s.Failf("PVC %s is too small for the data", pvc.Name)
		}
	}
}
