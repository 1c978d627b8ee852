package model

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/naming"
)

// combined checks how the engine's and the user's parts fit together in the objects that they share.
func (c *checker) combined(cluster *Cluster) {
	c.volumesFit(cluster)
	c.unattendedFits(cluster)
	c.existingFits(cluster)
	c.agentObjectsFit(cluster)
	c.configFits(cluster)
	c.peersFit(cluster)
	c.groupsFit(cluster)
	c.holdsNoCredential(validate.Top("spec").Child("pod").Child("env"), cluster.Spec.Pod.Env, &cluster.Engine)
	if cluster.Engine.mainIndex() < 0 {
		return
	}
	c.probesFit(cluster)
	c.privilegesFit(cluster)
	count := len(c.Errs)
	c.memberPod(cluster)
	for _, name := range taskNames {
		if task, ok := cluster.Engine.Tasks[name]; ok {
			c.taskPod(cluster, name, &task)
		}
	}
	if len(c.Errs) > count {
		// One field can be at fault in several Pods.
		var fields validate.NameSet
		rest := slices.DeleteFunc(c.Errs[count:], func(err *field.Error) bool { return fields.Repeats(err.Field) })
		c.Errs = c.Errs[:count+len(rest)]
	}
}

func (c *checker) holdsNoCredential(list *validate.Path, env []corev1.EnvVar, engine *Engine) {
	for i := range env {
		name := env[i].Name
		if slices.ContainsFunc(engine.Credentials, func(credential Credential) bool { return credential.Env == name }) {
			c.Invalid(list.Index(i).Child("name"), name,
				"this variable holds one of the engine's passwords: remove it, and put the password in the Secret of spec.secretName")
		}
	}
}

// unattendedFits refuses a maxSize or a window that the engine cannot honour.
func (c *checker) unattendedFits(cluster *Cluster) {
	spec, engine := validate.Top("spec"), &cluster.Engine
	for i, volume := range cluster.Spec.Volumes {
		if volume.MaxSize != nil && !slices.ContainsFunc(engine.Mounts, func(mount Mount) bool { return mount.Volume == volume.Name && mount.Measured }) {
			c.Forbidden(spec.Child("volumes").Index(i).Child("maxSize"), "the engine does not report how full this volume is, so it would never grow: remove it, and raise size yourself")
		}
	}
	if _, reconfigures := engine.Tasks[TaskReconfigure]; cluster.Spec.Rollout.Window != nil && engine.Primary.By == ByCaller && !reconfigures {
		c.Forbidden(spec.Child("rollout").Child("window"), "this engine moves its primary by restarting every member, which must never wait: remove it, and use spec.rollout.paused")
	}
}

func (c *checker) volumesFit(cluster *Cluster) {
	list, mounts := validate.Top("spec").Child("volumes"), cluster.Engine.Mounts
	for _, mount := range mounts {
		if !mount.Optional && !cluster.hasVolume(mount.Volume) {
			c.Required(list, fmt.Sprintf("the engine needs the volume %q: add {name: %s, size: 10Gi}", mount.Volume, validate.Printable(mount.Volume)))
		}
	}
	var mounted validate.NameSet
	for i := range cluster.Spec.Volumes {
		volume := &cluster.Spec.Volumes[i]
		// The volume a-b of the cluster c has the PVCs of the volume a of the cluster b-c, and a tenant may mount a PVC that has its own name.
		if cluster.Environment.Tenant != nil && strings.Contains(volume.Name, "-") {
			c.Invalid(list.Index(i).Child("name"), volume.Name, "a hyphen could give a tenant the PVCs of another cluster: "+word.Remedy)
		}
		mount := cluster.Engine.mountOf(volume.Name)
		if mount != nil && volume.MountPath != "" && volume.MountPath != mount.Path {
			c.Invalid(list.Index(i).Child("mountPath"), volume.MountPath, "remove it: the engine mounts this volume at "+validate.Printable(mount.Path))
		}
		if mount != nil || volume.MountPath != "" || volume.Name == "" {
			continue
		}
		if mounted.Len() == 0 {
			mounted = cluster.mountedVolumes()
		}
		if !mounted.Has(volume.Name) {
			known := make([]string, len(mounts))
			for j, mount := range mounts {
				known[j] = mount.Volume
			}
			c.Invalid(list.Index(i).Child("name"), volume.Name, fmt.Sprintf("nothing mounts this volume: set its mountPath, or use a name that the engine knows, %q", known))
		}
	}
}

func (e *Engine) mountOf(volume string) *Mount {
	if i := slices.IndexFunc(e.Mounts, func(m Mount) bool { return m.Volume == volume }); i >= 0 {
		return &e.Mounts[i]
	}
	return nil
}

// mountedVolumes returns the volumes that any container mounts by name.
func (c *Cluster) mountedVolumes() validate.NameSet {
	var names validate.NameSet
	add := func(mounts []corev1.VolumeMount) {
		for i := range mounts {
			names.Repeats(mounts[i].Name)
		}
	}
	add(c.Spec.Pod.VolumeMounts)
	for _, containers := range [...][]corev1.Container{c.Engine.Template.Spec.InitContainers, c.Engine.Template.Spec.Containers, c.Spec.Pod.InitContainers} {
		for i := range containers {
			add(containers[i].VolumeMounts)
		}
	}
	for _, sidecars := range [...][]Sidecar{c.Engine.Sidecars, c.Spec.Sidecars} {
		for i := range sidecars {
			add(sidecars[i].Container.VolumeMounts)
		}
	}
	for _, task := range c.Engine.Tasks {
		add(task.Container.VolumeMounts)
	}
	return names
}

// agentObjectsFit keeps an agent's objects, which a restore deletes, apart from Podwright's.
func (c *checker) agentObjectsFit(cluster *Cluster) {
	var protected validate.NameSet
	for i, object := range cluster.Engine.AgentObjects {
		name := cluster.Name
		taken := object.Kind == "ConfigMap" && object.Name == naming.ConfigMap(name)
		if object.Kind == "Endpoints" || object.Protect {
			taken = taken || object.Name == cluster.PeerService() || object.Name == cluster.PrimaryService() || object.Name == cluster.ReplicaService()
		}
		if object.Protect {
			taken = taken || protected.Repeats(object.Name) || cluster.Engine.Primary.By == ByEndpoints && object.Name == naming.Scope(name)
		}
		if taken {
			c.Duplicate(validate.Top("engine").Child("agentObjects").Index(i).Child("name"), object.Name, "Podwright makes an object of this name already: use another")
		}
	}
}
