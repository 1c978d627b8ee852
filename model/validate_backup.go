package model

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/naming"
)

// recovery checks a spec's backup, bootstrap and restore.
func (c *checker) recovery(p *validate.Path, spec *Spec) {
	if spec.Backup != nil {
		c.backup(p.Child("backup"), spec.Backup)
	}
	if b := spec.Bootstrap; b != nil {
		c.bootstrap(p.Child("bootstrap"), b)
		if b.Resume && spec.Backup == nil {
			c.Required(p.Child("backup"), c.Resolve(p.Child("bootstrap").Child("resume")).String()+" reads this cluster's own archive: say where that is")
		}
		if b.Cluster != "" && spec.Backup == nil {
			c.Required(p.Child("backup"), c.Resolve(p.Child("bootstrap").Child("cluster")).String()+
				" is looked up in this cluster's repository: set it, or give the source's repository instead")
		}
	}
	if r := spec.Restore; r != nil {
		if r.Enabled || r.ID != 0 {
			c.AtLeast(p.Child("restore").Child("id"), r.ID, 1)
		}
		c.source(p.Child("restore"), &r.Source)
		if r.Enabled && r.Repository == nil && spec.Backup == nil {
			c.Required(p.Child("restore").Child("repository"), "say where the backup is, as "+c.Resolve(p.Child("backup")).String()+" is not set")
		}
	}
}

func (c *checker) backup(p *validate.Path, b *Backup) {
	c.writableLocation(p.Child("repository"), &b.Repository)
	if second := b.SecondRepository; second != nil {
		c.writableLocation(p.Child("secondRepository"), second)
		if v := second.Volume; v != nil && v.Size != nil {
			c.Forbidden(p.Child("secondRepository").Child("volume").Child("size"), "only the first repository's PVC is created: name an existing one in claimName")
		} else if v != nil && v.AccessMode == corev1.ReadWriteOnce {
			c.Forbidden(p.Child("secondRepository").Child("volume").Child("accessMode"), "every member mounts the second repository: make this one the first, or use ReadWriteMany")
		}
	}
	c.Allow(p.Child("archive"), b.Archive, validate.StoreName)
	c.Schedule(p.Child("schedule"), b.Schedule)
	c.Schedule(p.Child("incrementalSchedule"), b.IncrementalSchedule)
	c.Schedule(p.Child("differentialSchedule"), b.DifferentialSchedule)
	c.Schedule(p.Child("verifySchedule"), b.VerifySchedule)
	if b.IncrementalSchedule != "" && b.Schedule == "" {
		c.Required(p.Child("schedule"), "say when to take full backups too: without them the chain of incremental ones grows for ever, and none can be deleted")
	} else if b.DifferentialSchedule != "" && b.Schedule == "" {
		c.Required(p.Child("schedule"), "say when to take full backups too: without them each differential one is larger than the last, and none can be deleted")
	}
	c.Allow(p.Child("timeZone"), b.TimeZone, validate.TimeZone)
	c.AtLeast(p.Child("keep"), int64(b.Keep), 0)
	c.AtLeast(p.Child("keepDays"), int64(b.KeepDays), 0)
	c.Allow(p.Child("requestID"), b.RequestID, validate.OneLine)
}

func (c *checker) writableLocation(p *validate.Path, l *Location) {
	c.location(p, l)
	if v := l.Volume; v != nil && v.NFS != nil && v.NFS.ReadOnly {
		c.Invalid(p.Child("volume").Child("nfs").Child("readOnly"), true, "remove it: backups are written here")
	}
}

func (c *checker) secondRepositoryFits(p *validate.Path, cluster *Cluster) {
	backup := cluster.Spec.Backup
	if !cluster.Engine.Tasks[TaskBackup].SecondRepository {
		c.Forbidden(p, "the engine writes to one repository only: remove it, and have the store replicate the first")
	} else if backup.SecondRepository.isAmong([]*Location{&backup.Repository}, cluster.Name) {
		c.Forbidden(p, "is the same place as the first repository: name another store, bucket or path")
	}
}

// isAmong reports whether a location is the same place as one of some others.
func (l *Location) isAmong(others []*Location, cluster string) bool {
	place := l.address(cluster)
	return place != address{} && slices.ContainsFunc(others, func(other *Location) bool { return other.address(cluster) == place })
}

func (c *checker) source(p *validate.Path, s *Source) {
	c.AtMostOne(p, validate.Given("repository", s.Repository != nil), validate.Given("cluster", s.Cluster != ""))
	if s.Repository != nil {
		c.location(p.Child("repository"), s.Repository)
		if v := s.Repository.Volume; v != nil && v.Size != nil {
			c.Forbidden(p.Child("repository").Child("volume").Child("size"), "a new PVC holds no backup: name the existing one in claimName")
		}
	}
	c.Allow(p.Child("cluster"), s.Cluster, validate.ObjectName)
	c.Allow(p.Child("archive"), s.Archive, validate.StoreName)
	c.AtMostOne(p, validate.Given("cluster", s.Cluster != ""), validate.Given("archive", s.Archive != ""))
	c.target(p.Child("target"), &s.Target)
	for i, option := range s.Options {
		c.Need(p.Child("options").Index(i), option, validate.OneLine)
	}
}

func (c *checker) bootstrap(p *validate.Path, b *Bootstrap) {
	c.source(p, &b.Source)
	whole := validate.Given("snapshot", true)
	switch {
	case b.Resume:
		// A target or an option that stayed in the file would cut every later recovery short.
		for _, other := range [...]validate.Choice{
			validate.Given("repository", b.Repository != nil), validate.Given("cluster", b.Cluster != ""), validate.Given("archive", b.Archive != ""),
			validate.Given("target", b.Target != Target{}), validate.Given("snapshot", len(b.Snapshot) > 0), validate.Given("server", b.Server != nil),
			validate.Given("options", len(b.Options) > 0),
		} {
			c.AtMostOne(p, validate.Given("resume", true), other)
		}
		return
	case b.Server != nil:
		whole = validate.Given("server", true)
		c.imported(p.Child("server"), b.Server)
		c.AtMostOne(p, validate.Given("snapshot", len(b.Snapshot) > 0), whole)
	case len(b.Snapshot) == 0:
		if b.Repository == nil && b.Cluster == "" {
			c.Required(p, "set one of repository, cluster, snapshot, server, resume")
		}
		return
	}
	// Either is taken as it is, so nothing that describes a backup applies.
	for _, other := range [...]validate.Choice{
		validate.Given("repository", b.Repository != nil), validate.Given("cluster", b.Cluster != ""), validate.Given("archive", b.Archive != ""),
		validate.Given("target", b.Target != Target{}), validate.Given("options", len(b.Options) > 0),
	} {
		c.AtMostOne(p, other, whole)
	}
	count := len(c.Errs)
	for volume, snapshot := range b.Snapshot {
		c.Need(p.Child("snapshot").Key(volume), snapshot, validate.ObjectName)
	}
	c.SortFrom(count)
}

// bootstrapFits checks a bootstrap against the engine and the cluster's name.
func (c *checker) bootstrapFits(spec *validate.Path, cluster *Cluster) {
	b, p := cluster.Spec.Bootstrap, spec.Child("bootstrap")
	if len(b.Snapshot) > 0 {
		c.snapshotsFit(p.Child("snapshot"), cluster)
		return
	}
	if b.Server != nil {
		c.needTask(p.Child("server"), &cluster.Engine, TaskImport)
		return
	}
	if b.Resume {
		if !cluster.Engine.Tasks[TaskRestore].Resumes {
			c.Forbidden(p.Child("resume"), "the engine cannot tell whether another copy still writes to its archive: name the backup in repository, and back up to another archive")
		}
		return
	}
	c.needTask(p, &cluster.Engine, TaskRestore)
	own := cluster.Spec.Backup
	if own == nil {
		return
	}
	// Archiving the new history over the old one would damage the only copy of the source.
	archive := cmp.Or(own.Archive, naming.Base(cluster.Name))
	if b.Cluster != "" && naming.Base(b.Cluster) == archive {
		c.Invalid(p.Child("cluster"), b.Cluster, fmt.Sprintf("is the archive that this cluster writes to: set %s to another name",
			c.Resolve(spec.Child("backup").Child("archive"))))
	}
	if b.Repository == nil || b.Archive != "" && b.Archive != archive {
		return
	}
	if from := b.Repository.address(cluster.Name); b.Repository.isAmong(own.Repositories(), cluster.Name) {
		c.Invalid(p.Child("repository"), from.directory, fmt.Sprintf("is where %s archives to: back up to another path, or set %s and %s to different names",
			c.Resolve(spec.Child("backup").Child("repository")), c.Resolve(p.Child("archive")), c.Resolve(spec.Child("backup").Child("archive"))))
	}
}

func (c *checker) snapshotsFit(p *validate.Path, cluster *Cluster) {
	snapshots := cluster.Spec.Bootstrap.Snapshot
	count := len(c.Errs)
	for volume := range snapshots {
		if !cluster.hasVolume(volume) || !cluster.holdsData(volume) {
			c.Invalid(p.Key(volume), volume, "use the name of a volume in spec.volumes that holds the engine's data")
		}
	}
	c.SortFrom(count)
	for _, volume := range cluster.Spec.Volumes {
		if _, ok := snapshots[volume.Name]; !ok && cluster.holdsData(volume.Name) {
			c.Required(p.Key(volume.Name), "the data spans this volume too: name its snapshot, taken at the same moment")
		}
	}
}
