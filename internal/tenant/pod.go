package tenant

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/podrefs"
	"github.com/podwright/podwright/naming"
)

// What these allow stays within the Pod Security Standard "baseline".
var (
	podFields = names(`containers initContainers volumes securityContext serviceAccountName serviceAccount priorityClassName runtimeClassName
		tolerations schedulerName restartPolicy terminationGracePeriodSeconds activeDeadlineSeconds dnsPolicy dnsConfig hostAliases nodeSelector
		affinity topologySpreadConstraints automountServiceAccountToken imagePullSecrets hostname subdomain setHostnameAsFQDN readinessGates
		schedulingGates enableServiceLinks shareProcessNamespace hostUsers os resources preemptionPolicy`)
	podSecurityFields = names(`runAsUser runAsGroup runAsNonRoot supplementalGroups supplementalGroupsPolicy fsGroup fsGroupChangePolicy
		seLinuxChangePolicy sysctls seccompProfile appArmorProfile`)
	containerFields = names(`name image imagePullPolicy command args workingDir env envFrom ports resources resizePolicy restartPolicy
		restartPolicyRules volumeMounts volumeDevices livenessProbe readinessProbe startupProbe lifecycle terminationMessagePath
		terminationMessagePolicy securityContext stdin stdinOnce tty`)
	securityFields = names(`runAsUser runAsGroup runAsNonRoot readOnlyRootFilesystem allowPrivilegeEscalation privileged capabilities procMount
		seccompProfile appArmorProfile`)
	portFields = names("name containerPort protocol")
	// The kubelet would call a probe's host from the node's own network.
	httpFields   = names("path port scheme httpHeaders")
	socketFields = names("port")

	capabilities = names("AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT")
	sysctls      = names(`kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_local_reserved_ports net.ipv4.ip_unprivileged_port_start
		net.ipv4.ping_group_range net.ipv4.tcp_syncookies net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_time net.ipv4.tcp_keepalive_intvl
		net.ipv4.tcp_keepalive_probes`)
	// controlPlaneTaints begins with the empty key, which tolerates every taint.
	controlPlaneTaints = []string{"", "node-role.kubernetes.io/*", "CriticalAddonsOnly"}
)

func (s *search) template(path string, template *corev1.PodTemplateSpec) {
	s.metadata(join(path, "metadata"), &template.ObjectMeta)
	s.pod(join(path, "spec"), &template.Spec)
}

func (s *search) pod(path string, spec *corev1.PodSpec) {
	only(s, path, spec, podFields)
	s.identity(path, spec)
	s.scheduling(path, spec)
	if context, at := spec.SecurityContext, join(path, "securityContext"); context != nil {
		only(s, at, context, podSecurityFields)
		s.profiles(at, context.SeccompProfile, context.AppArmorProfile)
		for _, sysctl := range context.Sysctls {
			if !sysctls.Has(sysctl.Name) {
				s.refuse(at, item("", "sysctls", sysctl.Name), sysctl.Value)
			}
		}
	}
	for i := range spec.Volumes {
		s.volume(item(path, "volumes", spec.Volumes[i].Name), &spec.Volumes[i])
	}
	for i := range spec.InitContainers {
		s.container(item(path, "initContainers", spec.InitContainers[i].Name), &spec.InitContainers[i])
	}
	for i := range spec.Containers {
		s.container(item(path, "containers", spec.Containers[i].Name), &spec.Containers[i])
	}
}

func (s *search) identity(path string, spec *corev1.PodSpec) {
	// An overlay that removes the name would get the namespace's default account.
	if account := cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount, "default"); account != naming.ServiceAccount(s.cluster.Name) {
		s.need(path, "serviceAccountName", account, "serviceAccounts", s.allowed.ServiceAccounts)
	}
	for _, use := range podrefs.Secrets(spec) {
		s.secret(path, use.Name)
	}
}

func (s *search) scheduling(path string, spec *corev1.PodSpec) {
	if spec.PriorityClassName != "" {
		s.need(path, "priorityClassName", spec.PriorityClassName, "priorityClasses", s.allowed.PriorityClasses)
	}
	if class := ptr.Deref(spec.RuntimeClassName, ""); class != "" {
		s.need(path, "runtimeClassName", class, "runtimeClasses", s.allowed.RuntimeClasses)
	}
	if spec.SchedulerName != "" && spec.SchedulerName != corev1.DefaultSchedulerName {
		s.refuse(path, "schedulerName", spec.SchedulerName)
	}
	for i, toleration := range spec.Tolerations {
		if matches(controlPlaneTaints, toleration.Key) {
			s.need(path, item("", "tolerations", strconv.Itoa(i)), cmp.Or(toleration.Key, "*"), "taints", s.allowed.Taints)
		}
	}
}

func (s *search) container(path string, container *corev1.Container) {
	only(s, path, container, containerFields)
	for i := range container.Ports {
		only(s, item(path, "ports", strconv.Itoa(i)), &container.Ports[i], portFields)
	}
	s.probe(join(path, "livenessProbe"), container.LivenessProbe)
	s.probe(join(path, "readinessProbe"), container.ReadinessProbe)
	s.probe(join(path, "startupProbe"), container.StartupProbe)
	if hooks := container.Lifecycle; hooks != nil {
		s.hook(join(path, "lifecycle.postStart"), hooks.PostStart)
		s.hook(join(path, "lifecycle.preStop"), hooks.PreStop)
	}
	if container.SecurityContext != nil {
		s.security(join(path, "securityContext"), container.SecurityContext)
	}
}

func (s *search) probe(path string, probe *corev1.Probe) {
	if probe != nil {
		s.hook(path, &corev1.LifecycleHandler{HTTPGet: probe.HTTPGet, TCPSocket: probe.TCPSocket})
	}
}

func (s *search) hook(path string, hook *corev1.LifecycleHandler) {
	if hook != nil {
		only(s, path+".httpGet", hook.HTTPGet, httpFields)
		only(s, path+".tcpSocket", hook.TCPSocket, socketFields)
	}
}

func (s *search) security(path string, context *corev1.SecurityContext) {
	only(s, path, context, securityFields)
	s.profiles(path, context.SeccompProfile, context.AppArmorProfile)
	if ptr.Deref(context.Privileged, false) {
		s.refuse(path, "privileged", "true")
	}
	if mount := ptr.Deref(context.ProcMount, corev1.DefaultProcMount); mount != corev1.DefaultProcMount {
		s.refuse(path, "procMount", string(mount))
	}
	for _, added := range ptr.Deref(context.Capabilities, corev1.Capabilities{}).Add {
		if !capabilities.Has(string(added)) {
			s.refuse(path, item("capabilities", "add", string(added)), "")
		}
	}
}

// profiles refuses a node's local profile too, since that may allow anything.
func (s *search) profiles(path string, seccomp *corev1.SeccompProfile, appArmor *corev1.AppArmorProfile) {
	if seccomp != nil && seccomp.Type != corev1.SeccompProfileTypeRuntimeDefault {
		s.refuse(path, "seccompProfile", seccomp.String())
	}
	if appArmor != nil && appArmor.Type != corev1.AppArmorProfileTypeRuntimeDefault {
		s.refuse(path, "appArmorProfile", appArmor.String())
	}
}
