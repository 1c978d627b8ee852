package cloning

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const (
	methodField = "spec.scaleOut.method"
	classField  = "spec.scaleOut.snapshotClassName"
)

// VolumeSnapshotClass is the part of that kind which the choice reads.
type VolumeSnapshotClass struct {
	metav1.ObjectMeta `json:"metadata"`
	Driver            string `json:"driver"`
}

// choice is a method with the reason for it, or else the reason why there is none.
type choice struct {
	method model.CloneMethod
	reason string
	// class is the VolumeSnapshotClass to use.
	class string
	// field is what a person has to change. With it, no other method is tried.
	field string
}

// Queries asks for the classes and the temporary snapshot, where the spec could lead to one or the state remembers one.
func Queries(c *resolve.Resolved, state *model.State) []plan.Query {
	var queries []plan.Query
	if maySnapshot(c) {
		queries = append(queries, observed.StorageClassQuery(), snapshotClassQuery())
	}
	if name := snapshotName(c, state); name != "" {
		queries = append(queries, observed.SnapshotQuery(c, name))
	}
	return queries
}

func snapshotClassQuery() plan.Query {
	return plan.Query{APIVersion: kind.Snapshot.APIVersion, Kind: "VolumeSnapshotClass", All: true, Optional: true}
}

func allows(c *resolve.Resolved, method model.CloneMethod) bool {
	return c.Spec.ScaleOut.Method == method || c.Spec.ScaleOut.Method == model.CloneAuto
}

func maySnapshot(c *resolve.Resolved) bool {
	return allows(c, model.CloneSnapshot) && c.Engine.SnapshotSafe && len(dataVolumes(c)) == 1
}

func (c *cloner) allows(method model.CloneMethod) bool { return allows(c.Cluster, method) }

// choose returns the first usable method that the spec allows.
func (c *cloner) choose() choice {
	var passed []string
	for _, method := range []struct {
		name model.CloneMethod
		try  func() choice
	}{{model.CloneSnapshot, c.trySnapshot}, {model.CloneBackup, c.tryBackup}} {
		if !c.allows(method.name) {
			continue
		}
		switch tried := method.try(); {
		case tried.field != "":
			return tried
		case tried.method != "":
			tried.reason = strings.Join(append([]string{tried.reason}, passed...), "; ")
			return tried
		case !c.allows(model.CloneAuto):
			return choice{field: methodField, reason: "the method " + string(method.name) + " cannot be used, since " + tried.reason + ": use Auto"}
		default:
			passed = append(passed, "not "+string(method.name)+", since "+tried.reason)
		}
	}
	return choice{method: model.CloneEmpty, reason: strings.Join(append([]string{"the engine copies the data itself"}, passed...), "; ")}
}

func (c *cloner) whyNoTask() string {
	switch {
	case !c.Cluster.Has(model.TaskClone):
		return "the engine has no clone task"
	case !c.copiesFromPeer() && c.Cluster.Spec.Backup == nil:
		return "spec.backup names no repository"
	case !c.copiesFromPeer() && c.Cluster.Standby != nil:
		return "a standby takes no backups"
	}
	return ""
}

func (c *cloner) tryBackup() choice {
	switch missing := c.whyNoTask(); {
	case missing != "":
		return choice{reason: missing}
	case c.copiesFromPeer():
		return choice{method: model.CloneBackup, reason: "the engine's clone task copies from a running member"}
	case c.allows(model.CloneAuto) && c.whyNoBackup() != "":
		return choice{reason: c.whyNoBackup()}
	}
	return choice{method: model.CloneBackup, reason: "the cluster has a repository"}
}

// whyNoBackup says why no backup is to be had for new members at present, if that is so. Auto does not wait for one.
func (c *cloner) whyNoBackup() string {
	switch job := c.backupJob(); {
	case c.copiesFromPeer():
	case c.archivesElsewhere():
		return "the primary has not been restarted with the repository yet"
	case workload.PhaseOf(job) == workload.JobFailed && c.needsBackup():
		return "the backup in Job " + job.Name + " failed: " + c.FailureOf(job)
	}
	return ""
}

func (c *cloner) archivesElsewhere() bool {
	return c.Available() && !c.copiesFromPeer() && !c.HasWantedRepository(c.Server)
}

func (c *cloner) trySnapshot() choice {
	volumes := dataVolumes(c.Cluster)
	switch {
	case !c.Cluster.Engine.SnapshotSafe:
		return choice{reason: "the engine cannot start from a snapshot of a running member"}
	case len(volumes) > 1:
		return choice{reason: "snapshots of the volumes " + c.Cluster.Volumes[volumes[0]].Name + " and " + c.Cluster.Volumes[volumes[1]].Name + " would not be of one moment"}
	}
	target := c.plan.NewPVC(c.fresh[0], volumes[0], observed.Filling)
	if target == nil {
		return choice{}
	}
	classes := observed.Find[observed.StorageClass](c.View, observed.StorageClassQuery())
	source := c.source.PVCs[volumes[0]]
	driver := provisioner(classes, ptr.Deref(source.Spec.StorageClassName, ""))
	switch {
	case driver == "":
		return choice{reason: "PVC " + source.Name + " has no storage class that exists"}
	case provisioner(classes, ptr.Deref(target.Spec.StorageClassName, defaultClass(classes))) != driver:
		return choice{reason: "new PVCs would not get a storage class of the driver " + driver}
	case c.ReplacesPVCs() && source.Spec.Resources.Requests.Storage().Cmp(*target.Spec.Resources.Requests.Storage()) > 0:
		return choice{reason: "PVC " + source.Name + " is larger than new PVCs are to be"}
	case c.allows(model.CloneAuto) && c.nodeLocal(classes, *source.Spec.StorageClassName):
		return choice{reason: "a snapshot of PVC " + source.Name + " could be restored only on its own node"}
	}
	return c.snapshotClass(driver)
}

// localDrivers restore a snapshot only on the node of its source. Nothing in a class says so, and reading
// PersistentVolumes would take another right.
var localDrivers = []string{"topolvm.io", "topolvm.cybozu.com", "local.csi.openebs.io", "zfs.csi.openebs.io", "hostpath.csi.k8s.io"}

func (c *cloner) nodeLocal(classes []*observed.StorageClass, name string) bool {
	return slices.ContainsFunc(classes, func(class *observed.StorageClass) bool {
		said := class.Annotations[c.Cluster.Keys.NodeLocal]
		byDriver := said != "false" && slices.Contains(localDrivers, class.Provisioner)
		local := said == "true" || byDriver
		return class.Name == name && local
	})
}

func provisioner(classes []*observed.StorageClass, name string) string {
	if i := slices.IndexFunc(classes, func(class *observed.StorageClass) bool { return class.Name == name }); i >= 0 {
		return classes[i].Provisioner
	}
	return ""
}

// defaultClass returns the class that a PVC without one gets. Of several defaults, Kubernetes takes the newest.
func defaultClass(classes []*observed.StorageClass) string {
	newest := &observed.StorageClass{}
	for _, class := range classes {
		newer := newest.Name == "" || newest.CreationTimestamp.Before(&class.CreationTimestamp)
		if newer && class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true" {
			newest = class
		}
	}
	return newest.Name
}

func (c *cloner) snapshotClass(driver string) choice {
	var fitting, defaults []string
	for _, class := range observed.Find[VolumeSnapshotClass](c.View, snapshotClassQuery()) {
		if class.Driver != driver {
			continue
		}
		fitting = append(fitting, class.Name)
		if class.Annotations["snapshot.storage.kubernetes.io/is-default-class"] == "true" {
			defaults = append(defaults, class.Name)
		}
	}
	class := c.Cluster.Spec.ScaleOut.SnapshotClassName
	switch {
	case class != "" && !slices.Contains(fitting, class):
		return choice{field: classField, reason: "the driver " + driver + " has no VolumeSnapshotClass " + class + ": name one that it has, or none"}
	case class != "":
	case len(fitting) == 0:
		return choice{reason: "the driver " + driver + " has no VolumeSnapshotClass"}
	case len(fitting) == 1:
		class = fitting[0]
	case len(defaults) == 1:
		class = defaults[0]
	default:
		return choice{field: classField, reason: "the VolumeSnapshotClasses " + strings.Join(fitting, ", ") + " all fit, and no single one is the default: name one"}
	}
	return choice{method: model.CloneSnapshot, class: class, reason: "VolumeSnapshotClass " + class + " fits the driver " + driver}
}
