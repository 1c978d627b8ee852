package sim

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/plan"
)

var (
	// errStale stands for a conflict, a name that is taken or an object that is gone.
	errStale = errors.New("not as it was seen")
	// errRefused stands for a request that would be refused again.
	errRefused = errors.New("refused")
)

// objects holds one kind by name. Neither the map nor an object changes once stored, so old views stay whole.
type objects map[string]plan.Object

// Server is an API server for one namespace, with the history that stale reads are served from.
type Server struct {
	// history holds the objects by kind after each write.
	history []map[string]objects
	// made counts the objects that have had each kind and name, so that a UID does not depend on the order of other writes.
	made map[string]int
}

func newServer() *Server { return &Server{history: []map[string]objects{{}}, made: map[string]int{}} }

func (s *Server) fork() *Server {
	return &Server{history: slices.Clip(s.history), made: maps.Clone(s.made)}
}

func identity(obj plan.Object) string {
	return strings.ToLower(obj.GetObjectKind().GroupVersionKind().Kind[:3]) + "." + obj.GetName()
}

// nextUID returns the UID that an object gets if it is created now.
func (s *Server) nextUID(obj plan.Object) types.UID {
	return types.UID(identity(obj) + "." + strconv.Itoa(s.made[identity(obj)]+1))
}

func (s *Server) head() int { return len(s.history) - 1 }

// Get returns an object to read, or nil.
func (s *Server) Get(kind, name string) plan.Object { return s.history[s.head()][kind][name] }

// List returns the objects of a kind to read, sorted by name.
func (s *Server) List(kind string) []plan.Object {
	return slices.SortedFunc(maps.Values(s.history[s.head()][kind]), func(a, b plan.Object) int { return strings.Compare(a.GetName(), b.GetName()) })
}

// Put stores an object that the caller gives up, with a new resource version.
func (s *Server) Put(obj plan.Object) {
	version := strconv.Itoa(len(s.history))
	obj.SetResourceVersion(version)
	if obj.GetUID() == "" {
		obj.SetUID(s.nextUID(obj))
		s.made[identity(obj)]++
	}
	s.write(obj.GetObjectKind().GroupVersionKind().Kind, func(kind objects) { kind[obj.GetName()] = obj })
}

// Remove takes an object away at once.
func (s *Server) Remove(kind, name string) {
	s.write(kind, func(kind objects) { delete(kind, name) })
}

func (s *Server) write(kind string, change func(objects)) {
	next := maps.Clone(s.history[s.head()])
	changed := objects{}
	maps.Copy(changed, next[kind])
	change(changed)
	next[kind] = changed
	s.history = append(s.history, next)
}

// Edit stores a changed copy of an object.
func Edit[T plan.Object](s *Server, obj T, change func(T)) {
	changed := copyOf(obj)
	change(changed)
	s.Put(changed)
}

func copyOf[T plan.Object](obj T) T {
	return obj.DeepCopyObject().(T)
}

// Terminate begins to delete an object that something else finishes.
func (s *Server) Terminate(obj plan.Object) {
	if obj.GetDeletionTimestamp() == nil {
		Edit(s, obj, func(obj plan.Object) { obj.SetDeletionTimestamp(&metav1.Time{}) })
	}
}

// admits checks an action's preconditions, and returns the object that it reaches.
func (s *Server) admits(action plan.Action) (plan.Object, error) {
	live := s.Get(action.Ref.Kind, action.Ref.Name)
	switch action.Verb {
	case plan.Create:
		if live != nil {
			return nil, errStale
		}
	case plan.Patch, plan.Delete:
		if live == nil || action.Ref.UID != live.GetUID() || action.Ref.ResourceVersion != "" && action.Ref.ResourceVersion != live.GetResourceVersion() {
			return nil, errStale
		}
	case plan.Apply:
	}
	return live, nil
}

func (s *Server) run(action plan.Action, live plan.Object) error {
	switch action.Verb {
	case plan.Create:
		switch created := action.Object.(type) {
		case *corev1.Pod:
			defaultRequests(created)
		case *corev1.PersistentVolumeClaim:
			created.Status.Phase = corev1.ClaimPending
		}
		s.Put(action.Object)
	case plan.Apply:
		return s.apply(action.Object, live)
	case plan.Patch:
		return s.patch(action, live)
	case plan.Delete:
		if kind := action.Ref.Kind; kind == "Pod" || kind == "Job" || kind == pvcKind {
			s.Terminate(live)
		} else {
			s.Remove(kind, live.GetName())
		}
	}
	return nil
}

func (s *Server) apply(desired, live plan.Object) error {
	if live != nil {
		desired.SetUID(live.GetUID())
	}
	if service, ok := desired.(*corev1.Service); ok {
		old, _ := live.(*corev1.Service)
		switch {
		case old != nil && (service.Spec.ClusterIP == corev1.ClusterIPNone) != (old.Spec.ClusterIP == corev1.ClusterIPNone):
			return errRefused
		case old != nil:
			service.Spec.ClusterIP = old.Spec.ClusterIP
		case service.Spec.ClusterIP == "":
			service.Spec.ClusterIP = "10.96.0." + strconv.Itoa(len(s.List("Service"))+1)
		}
	}
	if deployment, ok := desired.(*appsv1.Deployment); ok {
		// Its Pods are not simulated.
		count := ptr.Deref(deployment.Spec.Replicas, 1)
		deployment.Status = appsv1.DeploymentStatus{Replicas: count, UpdatedReplicas: count, AvailableReplicas: count}
	}
	s.Put(desired)
	return nil
}

// objectPatch is what the patches in plans hold: metadata, a PVC's size and a Pod's resources.
type objectPatch struct {
	Metadata struct {
		Labels, Annotations map[string]*string
		// OwnerReferences is only ever null.
		OwnerReferences json.RawMessage
	}
	Spec struct {
		Resources                  *corev1.VolumeResourceRequirements
		Containers, InitContainers []corev1.Container
	}
}

func (s *Server) patch(action plan.Action, live plan.Object) error {
	var patch objectPatch
	if err := json.Unmarshal(action.Patch, &patch); err != nil {
		return fmt.Errorf("%s: %w", action, err)
	}
	if string(action.Patch) == `{"metadata":{}}` {
		// An API server keeps the resource version of an object that a patch does not change.
		return nil
	}
	Edit(s, live, func(obj plan.Object) {
		obj.SetLabels(merge(obj.GetLabels(), patch.Metadata.Labels))
		obj.SetAnnotations(merge(obj.GetAnnotations(), patch.Metadata.Annotations))
		if patch.Metadata.OwnerReferences != nil {
			obj.SetOwnerReferences(nil)
		}
		if pvc, ok := obj.(*corev1.PersistentVolumeClaim); ok && patch.Spec.Resources != nil {
			pvc.Spec.Resources = *patch.Spec.Resources
		}
		if pod, ok := obj.(*corev1.Pod); ok && action.Subresource == "resize" {
			resizeContainers(pod.Spec.Containers, patch.Spec.Containers)
			resizeContainers(pod.Spec.InitContainers, patch.Spec.InitContainers)
		}
	})
	return nil
}

func merge(entries map[string]string, edits map[string]*string) map[string]string {
	if entries == nil {
		entries = map[string]string{}
	}
	for key, value := range edits {
		if value == nil {
			delete(entries, key)
		} else {
			entries[key] = *value
		}
	}
	return entries
}
