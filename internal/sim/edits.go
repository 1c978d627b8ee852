package sim

import (
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// edit changes a copy of the cluster, and reports whether that gives another valid model.
func (s *Sim) edit(change func(*model.Cluster)) bool {
	was, accepted := s.Cluster, s.accepted
	s.Cluster = was.DeepCopy()
	change(s.Cluster)
	var err error
	if s.Cluster.Engine, err = s.preset(s.Cluster); err != nil || len(model.Validate(s.Cluster, nil)) > 0 {
		s.Cluster = was
		return false
	}
	if len(model.ValidateUpdate(accepted, s.Cluster, nil)) == 0 {
		s.accepted = s.Cluster
	} else {
		// No cache is so far behind that it has never seen the cluster.
		s.catchUp()
	}
	if primary := s.Cluster.Spec.Primary; (primary != nil || !s.agentElects()) && !ptr.Equal(primary, was.Spec.Primary) {
		s.named[s.member(int(ptr.Deref(primary, 0)))] = true
	}
	if leaveHasBegun := s.Get("Job", naming.Job(s.Cluster.Name, string(model.TaskLeave))) != nil; !leaveHasBegun && !ptr.Equal(s.Cluster.Spec.Members, was.Spec.Members) {
		s.deadAtScaleIn = map[string]bool{}
		for _, pod := range s.MemberPods() {
			s.deadAtScaleIn[pod.Name] = s.unnoticed(pod)
		}
	}
	if rebuild := s.Cluster.Spec.Rebuild; rebuild != nil && !reflect.DeepEqual(rebuild, was.Spec.Rebuild) {
		s.toRebuild = append(slices.Clip(s.toRebuild), s.member(int(*rebuild.Member)))
	}
	s.noteWaivers(was.Spec.Standby)
	return true
}

func askToRebuild(s *Sim, c *model.Cluster, member string) {
	if c.Spec.Rebuild = nil; member != "" {
		s.rebuilds++
		c.Spec.Rebuild = &model.Rebuild{Member: number(member), ID: s.rebuilds}
	}
}

// undo puts the whole spec back as it was so many edits ago, as a revert in Git does.
func undo(s *Sim, c *model.Cluster, edits string) {
	if i := len(s.earlier) - int(*number(edits)); i >= 0 {
		c.Spec = *s.earlier[i].Spec.DeepCopy()
	}
}

// acceptIfNothingIsLeft lets a cluster that has no PVCs become any other.
func (s *Sim) acceptIfNothingIsLeft() {
	if s.Cluster == s.accepted {
		return
	}
	sameDomain := s.Cluster.Environment == s.accepted.Environment
	if !sameDomain && len(s.cached("ServiceAccount"))+len(s.cached("ConfigMap")) > 0 {
		return
	}
	if !sameDomain && s.fresh() {
		s.dropPVCsOutOfSight()
	}
	if len(s.cached(pvcKind)) == 0 {
		s.accepted, s.Keys = s.Cluster, s.Cluster.LabelKeys()
		s.Private = annotation.Under(s.Keys.Domain)
	}
}

// dropPVCsOutOfSight gives the PVCs up if all are of members that are scaled away. Under another label domain, no query finds those.
func (s *Sim) dropPVCsOutOfSight() {
	pvcs := s.List(pvcKind)
	if slices.ContainsFunc(pvcs, func(pvc plan.Object) bool {
		member, ok := naming.MemberOf(s.Cluster.Name, s.memberOf(pvc))
		return !ok || member < s.members() || len(s.users(pvc.GetName())) > 0
	}) {
		return
	}
	for _, pvc := range pvcs {
		s.Remove(pvcKind, pvc.GetName())
	}
	s.catchUp()
}

// editSteps holds what a user can change, by its verb.
var editSteps = map[string]func(s *Sim, c *model.Cluster, value string){
	"members": func(_ *Sim, c *model.Cluster, n string) { c.Spec.Members = number(n) },
	"primary": func(_ *Sim, c *model.Cluster, n string) { c.Spec.Primary = number(n) },
	"image": func(s *Sim, c *model.Cluster, tag string) {
		if c.Spec.Image = imageOf(s.dataMajor(), tag); tag == "bad" {
			c.Spec.Image = BadImage
		}
		// A trial would keep the bad image from the members, and no rollout would ever be stuck.
		c.Spec.Rollout.SkipTrial = tag == "bad"
	},
	"setting": func(_ *Sim, c *model.Cluster, value string) {
		for name := range c.Spec.Config {
			c.Spec.Config[name] = value
		}
	},
	"size":         func(_ *Sim, c *model.Cluster, size string) { c.Spec.Volumes[0].Size = resource.MustParse(size) },
	"volume":       toggleVolume,
	"domain":       moveDomain,
	"repository":   moveRepository,
	"store":        setStore,
	"second":       setSecondRepository,
	"differential": setDifferentialSchedule,
	"backup": func(_ *Sim, c *model.Cluster, id string) {
		if c.Spec.Backup != nil {
			c.Spec.Backup.RequestID = id
		}
	},
	"restore":  askForRestore,
	"abandon":  abandon,
	"upgrade":  askForUpgrade,
	"standby":  askForRole,
	"promote":  func(_ *Sim, c *model.Cluster, _ string) { c.Spec.Standby = nil },
	"takeover": setTakeOver,
	"window":   setWindow,
	"limit":    setMaxSize,
	"verify": func(_ *Sim, c *model.Cluster, _ string) {
		if c.Spec.Backup != nil {
			c.Spec.Backup.VerifySchedule = "@weekly"
		}
	},
	"rebuild":   askToRebuild,
	"undo":      undo,
	"bootstrap": bootstrap,
	"adopt":     adopt,
	"rename":    func(_ *Sim, c *model.Cluster, name string) { c.Names.ReplicaService = name },
	"method":    func(_ *Sim, c *model.Cluster, method string) { c.Spec.ScaleOut.Method = model.CloneMethod(method) },
	"group":     regroup(false),
	"bar":       regroup(true),
	"retry":     func(_ *Sim, c *model.Cluster, _ string) { c.Spec.ScaleOut.RetryID += "+" },
	"replace":   func(_ *Sim, c *model.Cluster, _ string) { c.Spec.ScaleOut.KeptClaims = model.ReplaceClaims },
	"prune":     func(_ *Sim, c *model.Cluster, _ string) { c.Spec.Claims.WhenScaled = model.Delete },
	"restart":   func(_ *Sim, c *model.Cluster, _ string) { c.Spec.Rollout.RestartID += "+" },
	"stay":      func(_ *Sim, c *model.Cluster, _ string) { c.Spec.Claims.WhenChanged = "" },
	"migrate":   migrate,
	"hibernate": func(_ *Sim, c *model.Cluster, _ string) { c.Spec.Hibernate = true },
	"wake":      func(_ *Sim, c *model.Cluster, _ string) { c.Spec.Hibernate = false },
	"pause":     func(_ *Sim, c *model.Cluster, _ string) { c.Spec.Rollout.Paused = true },
	"hold":      func(_ *Sim, c *model.Cluster, _ string) { c.Spec.Rollout.HoldPrimary = true },
	"resume": func(_ *Sim, c *model.Cluster, _ string) {
		c.Spec.Rollout = model.Rollout{Window: c.Spec.Rollout.Window}
	},
	"delete": func(s *Sim, _ *model.Cluster, _ string) { s.Deleting = true },
	// remake does not wait for the teardown, as a user who takes the finalizer off does not.
	"remake": func(s *Sim, _ *model.Cluster, _ string) {
		if s.Deleting {
			s.Deleting, s.State, s.olderState = false, model.State{}, model.State{}
			s.catchUp()
		}
	},
}

func number(text string) *int32 {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return nil
	}
	return ptr.To(int32(n))
}

// migrate asks for the first volume's PVCs to be replaced by ones of a size, or else of a class.
func migrate(_ *Sim, c *model.Cluster, to string) {
	if size, err := resource.ParseQuantity(to); err == nil {
		c.Spec.Volumes[0].Size = size
	} else {
		c.Spec.Volumes[0].StorageClassName = &to
	}
	c.Spec.Claims.WhenChanged = model.Delete
}

// moveDomain waits for an adoption, before which no PVC says what the domain was.
func moveDomain(s *Sim, c *model.Cluster, domain string) {
	if !s.unadopted() {
		c.Environment.LabelDomain = domain
	}
}

func toggleVolume(_ *Sim, c *model.Cluster, name string) {
	volumes := slices.DeleteFunc(slices.Clone(c.Spec.Volumes), func(v model.Volume) bool { return v.Name == name })
	if len(volumes) == len(c.Spec.Volumes) {
		volumes = append(volumes, model.Volume{Name: name, Size: resource.MustParse("1Gi")})
	}
	c.Spec.Volumes = volumes
}

func moveRepository(_ *Sim, c *model.Cluster, path string) {
	switch backup := c.Spec.Backup; {
	case backup == nil:
	case backup.Repository.S3 != nil:
		backup.Repository.S3.Path = path
	case backup.Repository.GCS != nil:
		backup.Repository.GCS.Path = path
	case backup.Repository.Azure != nil:
		backup.Repository.Azure.Path = path
	case backup.Repository.Volume.NFS == nil:
		backup.Repository.Volume.Path = path
	default:
		backup.Repository.Volume.NFS.Path = path
	}
}

func askForRestore(_ *Sim, c *model.Cluster, how string) {
	restore := &model.Restore{Enabled: true, ID: 1, SkipCheck: how == "unchecked"}
	if c.Spec.Restore != nil {
		restore.ID += c.Spec.Restore.ID
	}
	c.Spec.Restore = restore
}

func abandon(_ *Sim, c *model.Cluster, _ string) {
	if c.Spec.Restore != nil {
		c.Spec.Restore.Enabled = false
	}
}

func bootstrap(_ *Sim, c *model.Cluster, from string) {
	if c.Spec.Bootstrap = nil; from == "resume" {
		c.Spec.Bootstrap = &model.Bootstrap{Resume: true}
	} else if from != "" {
		c.Spec.Bootstrap = &model.Bootstrap{Source: model.Source{Cluster: from}}
	}
}
