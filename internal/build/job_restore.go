package build

import (
	"cmp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// timeLayout is SQL's spelling, since recovery tools refuse RFC 3339's T and Z.
const timeLayout = "2006-01-02 15:04:05.999999-07"

// RestoreRequest returns the request that replaces a member's data from spec.restore.
func RestoreRequest(c *resolve.Resolved, member int32) (JobRequest, error) {
	request, err := fromSource(c, &c.Spec.Restore.Source, "restore/"+strconv.FormatInt(c.Spec.Restore.ID, 10)+"/", member)
	request.Env = append(request.Env, corev1.EnvVar{Name: "PODWRIGHT_REPLACE", Value: "true"})
	if c.Spec.Restore.SkipCheck {
		request.Env = append(request.Env, corev1.EnvVar{Name: "PODWRIGHT_SKIP_CHECK", Value: "true"})
	}
	return request, err
}

// BootstrapRequest returns the request that fills an empty member: from whom a standby follows, or else
// from the backup or the server in spec.bootstrap.
func BootstrapRequest(c *resolve.Resolved, member int32) (JobRequest, error) {
	if c.Standby != nil || c.Spec.Bootstrap.Server != nil {
		return importRequest(c, member)
	}
	if c.Spec.Bootstrap.Resume {
		return resumeRequest(c, member)
	}
	return fromSource(c, &c.Spec.Bootstrap.Source, "bootstrap/", member)
}

// resumeRequest names no source, since the task finds out which of the cluster's own repositories to read, if any.
func resumeRequest(c *resolve.Resolved, member int32) (JobRequest, error) {
	backup := c.Spec.Backup
	// A corrected image or repository is a remedy too.
	digest, err := hash.Of(&model.Spec{
		Image: c.Spec.Image, Bootstrap: c.Spec.Bootstrap, Backup: &model.Backup{Repository: backup.Repository, SecondRepository: backup.SecondRepository, Archive: backup.Archive},
	})
	return JobRequest{
		Task: model.TaskRestore, Name: naming.Job(c.Name, string(model.TaskRestore)), ID: "bootstrap/" + string(digest), Member: member,
		Env: []corev1.EnvVar{{Name: "PODWRIGHT_RESUME", Value: "true"}}, Args: c.Spec.Bootstrap.Options,
	}, err
}

// RestoredMembers returns the members that a restore which begins on one of them fills.
func RestoredMembers(c *resolve.Resolved, first int32) []int32 {
	if c.Engine.Tasks[model.TaskRestore].EveryMember {
		return c.Wanted()
	}
	return []int32{first}
}

func fromSource(c *resolve.Resolved, source *model.Source, prefix string, member int32) (JobRequest, error) {
	env, err := targetEnv(source.Target)
	if err != nil {
		return JobRequest{}, err
	}
	request := JobRequest{
		Task: model.TaskRestore, Name: naming.Job(c.Name, string(model.TaskRestore)), Member: member,
		Source: source.Repository, SourceArchive: source.Archive, Env: env, Args: source.Options,
	}
	if own := c.Spec.Backup; source.Repository == nil && own != nil {
		request.Source, request.SourceArchive = &own.Repository, cmp.Or(source.Archive, own.Archive)
		if source.Cluster != "" {
			request.SourceArchive = naming.Base(source.Cluster)
		}
	}
	if c.IsOwnArchive(source) {
		request.SourceArchive = c.Spec.Backup.Archive
		request.Env = append(request.Env, corev1.EnvVar{Name: "PODWRIGHT_OWN_ARCHIVE", Value: "true"})
	}
	var founders string
	if c.Engine.Peers() {
		founders = strings.Join(memberNames(c, RestoredMembers(c, member)), " ")
		request.Env = append(request.Env, corev1.EnvVar{Name: "PODWRIGHT_FOUNDERS", Value: founders})
	}
	digest, err := hash.Of(&struct {
		Source   *model.Location `json:"source"`
		Archive  string          `json:"archive"`
		Target   []corev1.EnvVar `json:"target"`
		Options  []string        `json:"options"`
		Founders string          `json:"founders"`
	}{request.Source, request.SourceArchive, env, source.Options, founders})
	request.ID = prefix + string(digest)
	return request, err
}

func targetEnv(target model.Target) ([]corev1.EnvVar, error) {
	if target.Time != "" {
		at, err := target.ParseTime()
		if err != nil {
			return nil, err
		}
		target.Time = at.Format(timeLayout)
	}
	var env []corev1.EnvVar
	set := func(name, value string) {
		if value != "" {
			env = append(env, corev1.EnvVar{Name: name, Value: value})
		}
	}
	set("PODWRIGHT_TARGET_TIME", target.Time)
	set("PODWRIGHT_TARGET_LSN", strings.ToUpper(target.LSN))
	set("PODWRIGHT_TARGET_TRANSACTION", target.Transaction)
	set("PODWRIGHT_TARGET_NAME", target.Name)
	if target.Immediate {
		set("PODWRIGHT_TARGET_IMMEDIATE", "true")
	}
	if target.Exclusive {
		set("PODWRIGHT_TARGET_EXCLUSIVE", "true")
	}
	set("PODWRIGHT_TARGET_TIMELINE", target.Timeline)
	set("PODWRIGHT_BACKUP_ID", target.BackupID)
	return env, nil
}
