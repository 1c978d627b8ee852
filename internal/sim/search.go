package sim

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Search tries every order of up to depth of the events, from a settled cluster of a profile. Any number
// of rounds may pass before each, and from every state in which nothing moves any more the cluster must
// recover. It returns the number of distinct states, or the first broken rule.
func Search(profile Profile, events []Step, depth int) (int, *Failure) {
	type node struct {
		*Sim
		steps []Step
	}
	begin := node{profile.start(nil), []Step{"settle"}}
	begin.do("settle")
	seen := map[[sha256.Size]byte]bool{begin.fingerprint(): true}
	var failure *Failure
	// after returns the state that a step leads to, unless that has been seen with no more events spent.
	after := func(from node, step Step) (node, bool) {
		to := node{from.fork(), append(slices.Clip(from.steps), step)}
		if !to.do(step) {
			return to, false
		}
		if to.err != nil && failure == nil {
			failure = &Failure{profile.Name, to.steps, to.err}
		}
		print := to.fingerprint()
		isNew := !seen[print] && failure == nil
		seen[print] = true
		return to, isNew
	}
	level := []node{begin}
	for closed := 1; closed <= depth && failure == nil; closed++ {
		var next []node
		for _, from := range level {
			for _, event := range events {
				for at, isNew := after(from, event); isNew; {
					if closed < depth {
						next = append(next, at)
					}
					was := at
					if at, isNew = after(was, "run 1"); !isNew && at.head() == was.head() && at.moves == was.moves && failure == nil {
						if at.do("recover"); at.err != nil {
							failure = &Failure{profile.Name, append(at.steps, "recover"), at.err}
						}
					}
				}
			}
		}
		level = next
	}
	return len(seen), failure
}

// fingerprint digests all that the future depends on. Versions count only by whether a saved one is
// current, and rows by how many disks have more.
func (s *Sim) fingerprint() [sha256.Size]byte {
	var text bytes.Buffer
	state := *s.State.DeepCopy()
	if stop := state.Stopping; stop != nil {
		pod := s.Pod(s.member(int(stop.Member)))
		stop.ResourceVersion = strconv.FormatBool(pod != nil && pod.ResourceVersion == stop.ResourceVersion)
	}
	encoder := json.NewEncoder(&text)
	if err := errors.Join(encoder.Encode(&s.Cluster.Spec), encoder.Encode(&state)); err != nil {
		s.Failf("%w", err)
	}
	fmt.Fprintln(&text, s.Cluster.Environment, s.Deleting, s.Leader, s.lastLeader, s.Acked.History, s.Histories, s.crashed, s.unseen, s.faults, s.stopped, s.named, s.evicted, s.site)
	backups := map[Backup]bool{}
	for _, backup := range s.Backups {
		backups[Backup{Data{History: backup.History}, backup.Repository}] = true
	}
	fmt.Fprintln(&text, backups)
	for _, kind := range slices.Sorted(maps.Keys(s.history[s.head()])) {
		for _, obj := range s.List(kind) {
			fmt.Fprintln(&text, obj.GetUID(), obj.GetLabels()[s.Keys.Role], obj.GetAnnotations(), obj.GetDeletionTimestamp() != nil)
			switch obj := obj.(type) {
			case *corev1.Pod:
				fmt.Fprintln(&text, obj.Status.Phase, Ready(obj), len(obj.Status.Conditions), len(obj.Status.ContainerStatuses), s.processes[obj.UID], s.seenReady[obj.UID])
			case *corev1.PersistentVolumeClaim:
				fmt.Fprintln(&text, obj.Status.Phase, obj.Spec.Resources.Requests.Storage())
			case *batchv1.Job:
				fmt.Fprintln(&text, finished(obj), obj.Spec.Suspend != nil)
			case *corev1.ConfigMap:
				fmt.Fprintln(&text, obj.Data)
			case *unstructured.Unstructured:
				fmt.Fprintln(&text, obj.Object["status"])
			}
		}
	}
	for _, disk := range s.disksOfMembers() {
		ahead := 0
		for _, other := range s.disksOfMembers() {
			if other.Rows > disk.Rows {
				ahead++
			}
		}
		fmt.Fprintln(&text, disk.History, ahead, disk.Data == s.Acked, disk.Partial, disk.ran, disk.seenBehind, disk.prepared)
	}
	return sha256.Sum256(text.Bytes())
}
