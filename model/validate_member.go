package model

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/validate"
)

// podParts collects what the containers of one Pod share.
type podParts struct {
	*checker
	cluster *Cluster
	// task is empty for a member.
	task                                      TaskName
	volumes, emptyDirs, containers, portNames validate.NameSet
	ports                                     map[listener]bool
}

type listener struct {
	port     int32
	protocol corev1.Protocol
}

// mountTable holds what one container sees at each clean path.
type mountTable map[string]mounted

type mounted struct{ volume, subPath string }

func (c *checker) memberPod(cluster *Cluster) {
	pod := podParts{checker: c, cluster: cluster, ports: map[listener]bool{}}
	spec, p := &cluster.Engine.Template.Spec, validate.Top("engine").Child("template").Child("spec")
	pod.addLabeller()
	pod.addVolumes(p.Child("volumes"), spec.Volumes)
	for i, port := range cluster.Engine.Ports {
		pod.addPort(validate.Top("engine").Child("ports").Index(i), "port", corev1.ContainerPort{Name: port.InContainer(), ContainerPort: port.Port})
	}
	main, mainMounts := cluster.Engine.mainIndex(), builtinMounts()
	for i := range spec.Containers {
		if i == main {
			pod.addContainer(p.Child("containers").Index(i), &spec.Containers[i], mainMounts, byEngine, cluster.Engine.Ports)
		} else {
			pod.addContainer(p.Child("containers").Index(i), &spec.Containers[i], builtinMounts(), byEngine, nil)
		}
	}
	pod.addInitContainers(p.Child("initContainers"), spec.InitContainers, byEngine)
	pod.addData(mainMounts)
	pod.addInitContainers(validate.Top("spec").Child("pod").Child("initContainers"), cluster.Spec.Pod.InitContainers, byUser)
	pod.addSidecars(validate.Top("engine").Child("sidecars"), cluster.Engine.Sidecars, mainMounts, byEngine)
	pod.addSidecars(validate.Top("spec").Child("sidecars"), cluster.Spec.Sidecars, mainMounts, byUser)
	pod.sharesRoleFile(mainMounts)
}

func (c *checker) taskPod(cluster *Cluster, name TaskName, task *Task) {
	pod := podParts{checker: c, cluster: cluster, task: name, ports: map[listener]bool{}}
	p, mainMounts := validate.Top("engine").Child("tasks").Key(string(name)), builtinMounts()
	pod.addVolumes(p.Child("volumes"), task.Volumes)
	if task.Container.Name == "" {
		pod.containers.Repeats(cluster.Engine.Template.Spec.Containers[cluster.Engine.mainIndex()].Name)
	}
	pod.addContainer(p.Child("container"), &task.Container, mainMounts, byEngine, nil)
	if name.OnMember() || name == TaskVerify {
		pod.addData(mainMounts)
	}
	pod.addSidecars(validate.Top("engine").Child("sidecars"), cluster.Engine.Sidecars, mainMounts, byEngine)
	pod.addSidecars(validate.Top("spec").Child("sidecars"), cluster.Spec.Sidecars, mainMounts, byUser)
}

func builtinMounts() mountTable {
	return mountTable{reservedDirectory + "/files": {volume: filesVolume}, reservedDirectory + "/tls": {volume: tlsVolume}}
}

func (pod *podParts) String() string {
	if pod.task == "" {
		return "a member's Pod"
	}
	return "the Pod of the " + string(pod.task) + " task"
}

func (pod *podParts) runs(s *Sidecar) bool {
	if pod.task == "" {
		return ptr.Deref(s.Members, len(s.Tasks) == 0)
	}
	return slices.ContainsFunc(s.Tasks, func(task SidecarTask) bool { return task.Name == pod.task })
}

// addVolumes adds all the Pod's volumes, the engine's first, so that a clash is reported at the user's field.
func (pod *podParts) addVolumes(list *validate.Path, own []corev1.Volume) {
	spec := &pod.cluster.Spec
	pod.addPodVolumes(list, own)
	if pod.task == "" || pod.task.OnMember() || pod.task == TaskVerify {
		for i := range spec.Volumes {
			// A name that comes twice in spec.volumes has been reported already.
			if name := spec.Volumes[i].Name; pod.volumes.Repeats(name) && slices.ContainsFunc(own, func(v corev1.Volume) bool { return v.Name == name }) {
				pod.Duplicate(validate.Top("spec").Child("volumes").Index(i).Child("name"), name, "the engine has a volume of this name: use another")
			}
		}
	}
	pod.addPodVolumes(validate.Top("spec").Child("pod").Child("volumes"), spec.Pod.Volumes)
	pod.addShared(validate.Top("engine").Child("sidecars"), pod.cluster.Engine.Sidecars)
	pod.addShared(validate.Top("spec").Child("sidecars"), spec.Sidecars)
}

func (pod *podParts) addPodVolumes(list *validate.Path, volumes []corev1.Volume) {
	for i := range volumes {
		volume := &volumes[i]
		if pod.volumes.Repeats(volume.Name) {
			pod.Duplicate(list.Index(i).Child("name"), volume.Name, pod.String()+" has another volume of this name: rename it")
		}
		if volume.EmptyDir != nil || volume.VolumeSource == (corev1.VolumeSource{}) {
			pod.emptyDirs.Repeats(volume.Name)
		}
	}
}

func (pod *podParts) addShared(list *validate.Path, sidecars []Sidecar) {
	for i := range sidecars {
		if !pod.runs(&sidecars[i]) {
			continue
		}
		for j, shared := range sidecars[i].Shared {
			if pod.volumes.Repeats(shared.Name) && !pod.emptyDirs.Has(shared.Name) {
				pod.Duplicate(list.Index(i).Child("shared").Index(j).Child("name"), shared.Name,
					pod.String()+" has a volume of this name that is not an emptyDir: rename it")
			}
			pod.emptyDirs.Repeats(shared.Name)
		}
	}
}

// addData mounts the PVCs and the user's volumes in the main container.
func (pod *podParts) addData(table mountTable) {
	spec, p := &pod.cluster.Spec, validate.Top("spec")
	for i, mount := range pod.cluster.Engine.Mounts {
		if pod.cluster.hasVolume(mount.Volume) {
			pod.mount(validate.Top("engine").Child("mounts").Index(i).Child("path"), table, mount.Path, mounted{volume: mount.Volume}, false)
		}
	}
	for i := range spec.Volumes {
		if volume := &spec.Volumes[i]; pod.cluster.Engine.mountOf(volume.Name) == nil {
			pod.mount(p.Child("volumes").Index(i).Child("mountPath"), table, volume.MountPath, mounted{volume: volume.Name}, false)
		}
	}
	pod.addMounts(p.Child("pod").Child("volumeMounts"), spec.Pod.VolumeMounts, table, byUser, false)
}

func (pod *podParts) addInitContainers(list *validate.Path, containers []corev1.Container, who author) {
	for i := range containers {
		container, p := &containers[i], list.Index(i)
		if validate.IsSidecar(container) {
			pod.addContainer(p, container, builtinMounts(), who, nil)
			continue
		}
		pod.addName(p, container)
		pod.addMounts(p.Child("volumeMounts"), container.VolumeMounts, builtinMounts(), who, false)
	}
}

func (pod *podParts) addContainer(p *validate.Path, container *corev1.Container, table mountTable, who author, morePorts []Port) {
	pod.addName(p, container)
	pod.addPorts(p, container, morePorts)
	pod.addMounts(p.Child("volumeMounts"), container.VolumeMounts, table, who, false)
}

func (pod *podParts) addSidecars(list *validate.Path, sidecars []Sidecar, main mountTable, who author) {
	if _, replaced := main["/tmp"]; !replaced {
		main["/tmp"] = mounted{volume: tmpVolume}
	}
	for i := range sidecars {
		s, p := &sidecars[i], list.Index(i)
		if !pod.runs(s) {
			continue
		}
		pod.addName(p.Child("container"), &s.Container)
		pod.addPorts(p.Child("container"), &s.Container, nil)
		table := mountTable{}
		if s.InheritMounts {
			for directory, content := range main {
				table[directory] = content
			}
		}
		// Injection merges equal mounts, so only different ones clash.
		pod.addMounts(p.Child("container").Child("volumeMounts"), s.Container.VolumeMounts, table, who, true)
		for j, shared := range s.Shared {
			at := p.Child("shared").Index(j).Child("mountPath")
			pod.mount(at, main, shared.MountPath, mounted{volume: shared.Name}, true)
			pod.mount(at, table, shared.MountPath, mounted{volume: shared.Name}, true)
		}
	}
}

func (pod *podParts) addName(p *validate.Path, container *corev1.Container) {
	if pod.containers.Repeats(container.Name) {
		pod.Duplicate(p.Child("name"), container.Name, pod.String()+" has another container of this name: rename it")
	}
}

func (pod *podParts) addPorts(p *validate.Path, container *corev1.Container, more []Port) {
	for i, port := range container.Ports {
		pod.addPort(p.Child("ports").Index(i), "containerPort", port)
	}
	pod.probedPort(p.Child("livenessProbe"), container.LivenessProbe, container, more)
	pod.probedPort(p.Child("readinessProbe"), container.ReadinessProbe, container, more)
	pod.probedPort(p.Child("startupProbe"), container.StartupProbe, container, more)
}

func (pod *podParts) addPort(p *validate.Path, numberField string, port corev1.ContainerPort) {
	// A Service that targets a name would reach whichever container comes first.
	if pod.portNames.Repeats(port.Name) {
		pod.Duplicate(p.Child("name"), port.Name, pod.String()+" has another port of this name: rename it")
	}
	id := listener{port.ContainerPort, cmp.Or(port.Protocol, corev1.ProtocolTCP)}
	if pod.ports[id] {
		pod.Duplicate(p.Child(numberField), port.ContainerPort, "the containers of "+pod.String()+" share one network, in which this port is taken: use another")
	}
	pod.ports[id] = true
}

// probedPort catches a name that the API server accepts and the kubelet then cannot find.
func (pod *podParts) probedPort(p *validate.Path, probe *corev1.Probe, container *corev1.Container, more []Port) {
	var handler, name string
	switch {
	case probe == nil:
	case probe.HTTPGet != nil:
		handler, name = "httpGet", probe.HTTPGet.Port.StrVal
	case probe.TCPSocket != nil:
		handler, name = "tcpSocket", probe.TCPSocket.Port.StrVal
	}
	if validate.PortName.Matches(name) && !slices.ContainsFunc(more, func(port Port) bool { return port.InContainer() == name }) &&
		!slices.ContainsFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.Name == name }) {
		pod.Invalid(p.Child(handler).Child("port"), name, "the container has no port of this name: add it to its ports, or use a number")
	}
}

func (pod *podParts) addMounts(list *validate.Path, mounts []corev1.VolumeMount, table mountTable, who author, merged bool) {
	for i := range mounts {
		mount, p := &mounts[i], list.Index(i)
		if validate.DNSLabel.Matches(mount.Name) && !pod.volumes.Has(mount.Name) && !pod.builtIn(mount.Name, who) {
			pod.Invalid(p.Child("name"), mount.Name, pod.String()+" has no volume of this name: add it to spec.pod.volumes, or remove the mount")
		}
		pod.mount(p.Child("mountPath"), table, mount.MountPath, mounted{mount.Name, cmp.Or(mount.SubPath, mount.SubPathExpr)}, merged)
	}
}

func (pod *podParts) builtIn(volume string, who author) bool {
	if volume == tlsVolume {
		return pod.cluster.CertificateSecret() != ""
	}
	return volume == filesVolume || volume == tmpVolume || who == byEngine && isLocationVolume(volume)
}

func (pod *podParts) mount(p *validate.Path, table mountTable, directory string, content mounted, merged bool) {
	if directory == "" {
		return
	}
	clean := path.Clean(directory)
	if other, taken := table[clean]; !taken {
		table[clean] = content
	} else if !merged || other != content {
		pod.Duplicate(p, directory, fmt.Sprintf("the volume %q is mounted here already: use another path", other.volume))
	}
}
