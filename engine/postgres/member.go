package postgres

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// addMember describes a member's Pod.
func (b *builder) addMember() {
	e := &b.engine
	e.Ports = []model.Port{
		{Name: portName, Port: b.options.Port, AppProtocol: "postgresql"},
		{Name: "patroni", Port: apiPort, AppProtocol: strings.ToLower(string(cmp.Or(b.apiScheme(), corev1.URISchemeHTTP))), Internal: true},
	}
	e.Mounts = []model.Mount{
		{Volume: dataVolume, Path: dataMount, Measured: true},
		{Volume: walVolume, Path: walMount, Optional: true, Measured: true},
	}
	// Patroni is never told the roles' passwords: it splices them into SQL in a way that breaks on $$
	// and on most non-ASCII text. The scripts set them, and write a password file for libpq.
	e.Credentials = []model.Credential{
		{Key: "superuser-password", Env: "SUPERUSER_PASSWORD"},
		{Key: "replication-password", Env: "REPLICATION_PASSWORD"},
		{Key: "owner-password", Env: "OWNER_PASSWORD"},
		{Key: "patroni-password", Env: "PATRONI_RESTAPI_PASSWORD"},
	}
	if asksForHugePages(&b.cluster.Spec.Pod.Resources) {
		// As a declaration, it stays out of the digest.
		e.Declarations["huge-pages"] = "The Pod asks for huge pages, so start.sh lets PostgreSQL try them.\n"
	}
	e.Template.Spec = corev1.PodSpec{
		// A shutdown writes a checkpoint and hands the last WAL to the replicas. A kill would lose that WAL.
		TerminationGracePeriodSeconds: ptr.To[int64](300),
		Containers: []corev1.Container{{
			Name:         "postgres",
			Command:      []string{filesDir + "/start.sh"},
			Env:          append(b.scriptEnv(), b.agentEnv()...),
			VolumeMounts: []corev1.VolumeMount{{Name: "shm", MountPath: "/dev/shm"}},
			// Before Patroni runs, a member may wait for its peers or move its WAL.
			StartupProbe:  &corev1.Probe{ProbeHandler: b.ask("/liveness"), PeriodSeconds: 5, TimeoutSeconds: 5, FailureThreshold: 720},
			LivenessProbe: &corev1.Probe{ProbeHandler: b.ask("/liveness"), PeriodSeconds: 10, TimeoutSeconds: 10, FailureThreshold: 6},
			// This passes on the holder of the lock and on a running replica, once the watcher has set the tag.
			ReadinessProbe:           &corev1.Probe{ProbeHandler: b.ask("/read-only?tag_ready=true"), PeriodSeconds: 5, TimeoutSeconds: 10, FailureThreshold: 4},
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		}},
		// Parallel queries outgrow a runtime's 64 MB. This one is bounded by the Pod's memory.
		Volumes: []corev1.Volume{{
			Name:         "shm",
			VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}},
		}},
	}
}

func (b *builder) ask(path string) corev1.ProbeHandler {
	return corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromInt32(apiPort), Scheme: b.apiScheme()}}
}

// scriptEnv returns the variables of every script. With them, a bare psql works in a member.
func (b *builder) scriptEnv() []corev1.EnvVar {
	env := []corev1.EnvVar{
		{Name: "PGDATA", Value: b.dataDir()},
		{Name: "PGHOST", Value: runDir},
		{Name: "PGPORT", Value: strconv.Itoa(int(b.options.Port))},
		{Name: "PGUSER", Value: superuser},
		{Name: "PGPASSFILE", Value: passFile},
		literal("PODWRIGHT_DATABASE", b.options.Database),
		literal("PODWRIGHT_OWNER", b.options.Owner),
	}
	if b.volume(walVolume) != nil {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_WAL_DIR", Value: walDir})
	}
	return slices.Concat(env, b.volumeEnv(), b.tlsEnv())
}

// literal returns a variable whose text the kubelet does not expand.
func literal(name, value string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: strings.ReplaceAll(value, "$", "$$")}
}

func asksForHugePages(resources *corev1.ResourceRequirements) bool {
	for name, amount := range resources.Limits {
		if strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix) && !amount.IsZero() {
			return true
		}
	}
	return false
}
