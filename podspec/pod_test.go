package podspec_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

func memberPod(t *testing.T, member int32, change func(*model.Cluster)) *corev1.Pod {
	t.Helper()
	cluster := testcluster.WithTasks(testcluster.Custom(model.ByLabel))
	if change != nil {
		change(cluster)
	}
	pod, err := podspec.Pod(cluster, member)
	if err != nil {
		t.Fatal(err)
	}
	return pod
}

func TestPodHasAStableNameAndItsOwnClaim(t *testing.T) {
	pod := memberPod(t, 2, nil)
	claim := pod.Spec.Volumes[slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == "data" })].PersistentVolumeClaim
	got := []string{pod.Name, pod.Spec.Hostname, pod.Spec.Subdomain, claim.ClaimName, pod.Labels["podwright.dev/member"], pod.Labels["podwright.dev/role"]}
	// The role is the agent's to set.
	if diff := cmp.Diff([]string{"shop-2", "shop-2", "shop-peers", "data-shop-2", "2", ""}, got); diff != "" {
		t.Error(diff)
	}
	_, err := podspec.Pod(testcluster.Custom(model.ByLabel), -1)
	wantFault(t, err, "member")
}

func TestPodKeepsTheSecurityDefaultsThatAreNotOverridden(t *testing.T) {
	pod := memberPod(t, 0, func(c *model.Cluster) {
		c.Spec.Pod.SecurityContext = &corev1.PodSecurityContext{RunAsUser: ptr.To[int64](1001)}
		c.Spec.Pod.ContainerSecurityContext = &corev1.SecurityContext{ReadOnlyRootFilesystem: ptr.To(false)}
	})
	wantYAML(t, pod.Spec.SecurityContext,
		`{runAsUser: 1001, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}`)
	wantYAML(t, pod.Spec.Containers[0].SecurityContext, `{readOnlyRootFilesystem: false, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}`)
}

func TestPodOnOpenShiftHasNoFixedIDs(t *testing.T) {
	pod := memberPod(t, 0, func(c *model.Cluster) { c.Environment.OpenShift = true })
	wantYAML(t, pod.Spec.SecurityContext, `{fsGroupChangePolicy: OnRootMismatch, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}`)
}

func TestPodPutsTheUsersVariablesAfterTheBuiltInOnes(t *testing.T) {
	users := []corev1.EnvVar{{Name: "ZONE", Value: "west"}, {Name: "ADDR", Value: "$(POD_NAME).$(ZONE)"}}
	env := memberPod(t, 0, func(c *model.Cluster) { c.Spec.Pod.Env = users }).Spec.Containers[0].Env
	if diff := cmp.Diff(users, env[len(env)-2:]); diff != "" || env[0].Name != "POD_NAME" {
		t.Errorf("the first is %s\n%s", env[0].Name, diff)
	}
}

func TestPodWithHugeVariablesHasSmallAnnotations(t *testing.T) {
	pod := memberPod(t, 0, func(c *model.Cluster) {
		for _, name := range []string{"A", "B", "C"} {
			c.Spec.Pod.Env = append(c.Spec.Pod.Env, corev1.EnvVar{Name: name, Value: strings.Repeat(name, 100_000)})
		}
	})
	for key, value := range pod.Annotations {
		if len(value) > 2000 {
			t.Errorf("%s has %d bytes", key, len(value))
		}
	}
}

func TestPodMountsAUsersVolumeInPlaceOfTmp(t *testing.T) {
	for reason, change := range map[string]func(*model.Cluster){
		"a Pod's volume": func(c *model.Cluster) {
			c.Spec.Pod.Volumes = []corev1.Volume{{Name: "spill"}}
			c.Spec.Pod.VolumeMounts = []corev1.VolumeMount{{Name: "spill", MountPath: "/tmp/"}}
		},
		"a PVC": func(c *model.Cluster) {
			c.Spec.Volumes = append(c.Spec.Volumes, model.Volume{Name: "spill", Size: resource.MustParse("1Gi"), MountPath: "/tmp"})
		},
	} {
		var got []string
		for _, mount := range memberPod(t, 0, change).Spec.Containers[0].VolumeMounts {
			if strings.HasPrefix(mount.MountPath, "/tmp") {
				got = append(got, mount.Name)
			}
		}
		if !slices.Equal(got, []string{"spill"}) {
			t.Errorf("%s: /tmp holds %v", reason, got)
		}
	}
}

func TestPodIsRestartedOnlyByWhatItRuns(t *testing.T) {
	identity := func(pod *corev1.Pod) string {
		return pod.Annotations["podwright.dev/digest"] + pod.Annotations["podwright.dev/restart"]
	}
	before := identity(memberPod(t, 0, nil))
	for _, c := range []struct {
		reason   string
		change   func(*model.Cluster)
		restarts bool
	}{
		{"more members", func(c *model.Cluster) { c.Spec.Members = ptr.To[int32](5) }, false},
		{"a label", func(c *model.Cluster) { c.Spec.Pod.Labels = map[string]string{"team": "blue"} }, false},
		{"a larger volume", func(c *model.Cluster) { c.Spec.Volumes[0].Size = resource.MustParse("2Gi") }, false},
		{"a fixed script", func(c *model.Cluster) { c.Engine.Scripts = map[string]string{"a": "b"} }, false},
		{"a live file", func(c *model.Cluster) { c.Engine.LiveFiles = map[string]string{"a": "b"} }, false},
		{"another schedule", func(c *model.Cluster) { c.Spec.Backup.Schedule = "@hourly" }, false},
		{"an empty list", func(c *model.Cluster) { c.Spec.Pod.Tolerations = []corev1.Toleration{} }, false},
		{"a file read at start", func(c *model.Cluster) { c.Engine.Files = map[string]string{"a": "b"} }, true},
		{"a live file that no task applies", func(c *model.Cluster) {
			c.Engine.LiveFiles = map[string]string{"a": "b"}
			delete(c.Engine.Tasks, model.TaskReconfigure)
		}, true},
		{"another image", func(c *model.Cluster) { c.Spec.Image += ".1" }, true},
		{"a restart on request", func(c *model.Cluster) { c.Spec.Rollout.RestartID = "1" }, true},
	} {
		if got := identity(memberPod(t, 1, c.change)) != before; got != c.restarts {
			t.Errorf("%s: restarts is %t", c.reason, got)
		}
	}
}

func TestTemplateIsAPodWithoutItsIdentity(t *testing.T) {
	template, err := podspec.Template(testcluster.WithTasks(testcluster.Custom(model.ByLabel)))
	if err != nil {
		t.Fatal(err)
	}
	want := memberPod(t, 0, nil).Spec
	// A StatefulSet would restart its Pods for the hint to the scheduler, and so has to ask for it.
	want.Hostname, want.Affinity = "", nil
	want.Volumes = slices.DeleteFunc(want.Volumes, func(v corev1.Volume) bool { return v.Name == "data" })
	if diff := cmp.Diff(want, template.Spec); diff != "" {
		t.Error(diff)
	}
}
