package build

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

const upgradeVariable = "PODWRIGHT_UPGRADE_ID"

// UpgradeRequest returns the request for the rehearsal or the upgrade that spec.upgrade asks for. It has no ID.
func UpgradeRequest(c *resolve.Resolved, task model.TaskName, from, to string) JobRequest {
	return JobRequest{
		Task: task, Name: naming.Job(c.Name, string(task)), Image: to, OldImage: from,
		Env: []corev1.EnvVar{{Name: upgradeVariable, Value: strconv.FormatInt(c.Spec.Upgrade.ID, 10)}},
	}
}

// oldImageSidecar lets a task use the old image's programs where they are, with the libraries that they were built for.
func oldImageSidecar(c *resolve.Resolved, task *model.Task, main *corev1.Container, image string) corev1.Container {
	old := *main.DeepCopy()
	old.Name, old.Image, old.RestartPolicy = "old-image", image, ptr.To(corev1.ContainerRestartPolicyAlways)
	old.Env = append(old.Env, corev1.EnvVar{Name: "PODWRIGHT_OLD_IMAGE", Value: "true"})
	// With a member's resources twice over, the Pod might not fit where its PVCs are.
	old.Resources, old.Ports = jobResources(c, task.Container.Resources, false), nil
	return old
}

// RoleRequest returns the request that checks the change from the role in force to the wanted one. It has no ID.
func RoleRequest(c *resolve.Resolved) JobRequest {
	request := JobRequest{Task: model.TaskRole, Name: naming.Job(c.Name, string(model.TaskRole))}
	wanted, role, waived := c.WantedStandby(), "primary", c.Spec.Standby != nil
	if wanted != nil {
		role, waived, request.Env = "standby", c.Spec.Standby.Rewind, standbyEnv(wanted)
	}
	request.Env = append(request.Env, corev1.EnvVar{Name: "PODWRIGHT_NEW_ROLE", Value: role})
	if waived {
		request.Env = append(request.Env, corev1.EnvVar{Name: "PODWRIGHT_GIVE_UP", Value: "true"})
	}
	return request
}

func standbyEnv(standby *model.Standby) []corev1.EnvVar {
	if standby == nil {
		return nil
	}
	return append(serverEnv(standby.Host, standby.Port), corev1.EnvVar{Name: "PODWRIGHT_STANDBY", Value: "true"})
}

func serverEnv(host string, port int32) []corev1.EnvVar {
	var env []corev1.EnvVar
	if host != "" {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_SERVER_HOST", Value: host})
	}
	if port != 0 {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_SERVER_PORT", Value: strconv.Itoa(int(port))})
	}
	return env
}

// importRequest has the name of a restore's Job, since only one Job may fill the first member.
func importRequest(c *resolve.Resolved, member int32) (JobRequest, error) {
	request := JobRequest{Task: model.TaskImport, Name: naming.Job(c.Name, string(model.TaskRestore)), Member: member}
	var server *model.Import
	if c.Standby != nil {
		request.Source, request.SourceArchive = c.Standby.Repository, c.Standby.Archive
	} else {
		server = c.Spec.Bootstrap.Server
		password := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: server.Password.Name}, Key: server.Password.Key}
		request.Args, request.Env = server.Databases, append(serverEnv(server.Host, server.Port),
			corev1.EnvVar{Name: "PODWRIGHT_SERVER_USER", Value: server.User},
			corev1.EnvVar{Name: "PODWRIGHT_SERVER_PASSWORD", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: password}})
	}
	// A corrected image or archive is a remedy too.
	digest, err := hash.Of(&model.Spec{Image: c.Spec.Image, Backup: archiveOf(c), Standby: c.Standby, Bootstrap: &model.Bootstrap{Server: server}})
	request.ID = "bootstrap/" + string(digest)
	return request, err
}

func archiveOf(c *resolve.Resolved) *model.Backup {
	if c.Spec.Backup == nil || c.Standby == nil {
		return nil
	}
	return &model.Backup{Repository: c.Spec.Backup.Repository, SecondRepository: c.Spec.Backup.SecondRepository, Archive: c.Spec.Backup.Archive}
}
