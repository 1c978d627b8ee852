package valkey_test

import (
	"errors"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

func cache(change func(*model.Spec)) *model.Cluster {
	cluster := &model.Cluster{Name: "cache", Spec: model.Spec{
		Image: "registry.example/valkey:8", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}},
	}}
	if change != nil {
		change(&cluster.Spec)
	}
	return cluster
}

func withEngine(t *testing.T, cluster *model.Cluster, options valkey.Options) *model.Cluster {
	t.Helper()
	var err error
	if cluster.Engine, err = valkey.Engine(cluster, options); err != nil {
		t.Fatal(err)
	}
	return cluster
}

func member(t *testing.T, cluster *model.Cluster) *corev1.Pod {
	t.Helper()
	pod, err := podspec.Pod(cluster, 0)
	if err != nil {
		t.Fatal(err)
	}
	return pod
}

func config(name, value string) func(*model.Spec) {
	return func(spec *model.Spec) { spec.Config = map[string]string{name: value} }
}

func restore(source model.Source) func(*model.Spec) {
	return func(spec *model.Spec) { spec.Restore = &model.Restore{Enabled: true, ID: 1, Source: source} }
}

func TestRefusals(t *testing.T) {
	bucket := &model.Location{S3: &model.S3{Bucket: "backups"}}
	for _, test := range []struct {
		reason, want string
		options      valkey.Options
		change       func(*model.Spec)
	}{
		{reason: "one missed ping is no failure", want: "engine.valkey.downAfterSeconds", options: valkey.Options{DownAfterSeconds: 1}},
		{reason: "an image has no space", want: "engine.valkey.labellerImage", options: valkey.Options{LabellerImage: "curl "}},
		{reason: "arguments that nothing reads", want: "spec.groups[0].pod.args", change: func(s *model.Spec) {
			s.Groups = []model.Group{{Name: "a", Members: []int32{1}, Pod: model.GroupPod{Args: []string{"--port=1"}}}}
		}},
		{reason: "a name could hold a second line", want: "spec.config[a\nb]", change: config("a\nb", "1")},
		{reason: "a reserved name in another case", want: "spec.config[ReplicaOf]", change: config("ReplicaOf", "a 1")},
		{reason: "a NUL cuts a value short", want: "spec.config[logfile]", change: config("logfile", "a\x00b")},
		{reason: "start.sh must know whether the log is on", want: "spec.config[appendonly]", change: config("appendonly", "true")},
		{reason: "one setting in two cases", want: "spec.config[hz]", change: func(s *model.Spec) { s.Config = map[string]string{"HZ": "1", "hz": "2"} }},
		{reason: "backups to a bucket with no key", want: "spec.backup.repository.s3.secretName", change: func(s *model.Spec) { s.Backup = &model.Backup{Repository: *bucket} }},
		{reason: "a bootstrap from one", want: "spec.bootstrap.repository.s3.secretName", change: func(s *model.Spec) {
			s.Bootstrap = &model.Bootstrap{Source: model.Source{Repository: bucket}}
		}},
		{reason: "a point in time", want: "spec.restore.target.time", change: restore(model.Source{Target: model.Target{Time: "2030-03-04T05:06:07Z"}})},
		{reason: "an ID outside the archive", want: "spec.restore.target.backupID", change: restore(model.Source{Target: model.Target{BackupID: "../x"}})},
		{reason: "options that nothing reads", want: "spec.restore.options", change: restore(model.Source{Options: []string{"--delta"}})},
	} {
		t.Run(test.reason, func(t *testing.T) {
			engine, err := valkey.Engine(cache(test.change), test.options)
			var fault *field.Error
			if !errors.As(err, &fault) || fault.Field != test.want || !cmp.Equal(engine, model.Engine{}) {
				t.Errorf("got the engine %q and %v, want only a fault at %s", engine.Name, err, test.want)
			}
		})
	}
}

func TestARefusedPasswordIsNotRepeated(t *testing.T) {
	if _, err := valkey.Engine(cache(config("requirepass", "swordfish")), valkey.Options{}); err == nil || strings.Contains(err.Error(), "swordfish") {
		t.Errorf("got %v, want a fault without the password", err)
	}
}

func TestSettingsStayText(t *testing.T) {
	for _, test := range []struct{ reason, name, value, want string }{
		{"a newline starts no directive", "logfile", "a\nport 1", `logfile "a\x0aport 1"`},
		{"quotes, backslashes and other alphabets", "logfile", `"é\`, `logfile "\x22\xc3\xa9\x5c"`},
		{"an empty value turns snapshots off", "save", "", `save ""`},
		{"a module takes separate arguments", "loadmodule", "/m.so depth 3", `loadmodule "/m.so" "depth" "3"`},
		{"each line is a module", "loadmodule", "/m.so depth 3\n\n/n.so\n", `loadmodule "/m.so" "depth" "3"` + "\n" + `loadmodule "/n.so"`},
		{"start.sh reads one spelling", "AppendOnly", "NO", `appendonly "no"`},
	} {
		file := withEngine(t, cache(config(test.name, test.value)), valkey.Options{}).Engine.Files["server.conf"]
		if got := strings.TrimPrefix(file, "appendonly \"yes\"\n"); got != test.want+"\n" {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}

func TestOnlyTheLabellerHasATokenAndItHasNothingElse(t *testing.T) {
	pod := member(t, withEngine(t, cache(nil), valkey.Options{LabellerImage: "registry.example/curl:8"}))
	if ptr.Deref(pod.Spec.AutomountServiceAccountToken, true) {
		t.Error("every container gets a token")
	}
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		mounts := func(name string) bool {
			return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == name })
		}
		password := slices.ContainsFunc(c.Env, func(e corev1.EnvVar) bool { return e.ValueFrom != nil && e.ValueFrom.SecretKeyRef != nil })
		labels := c.Name == "labeller"
		if mounts("labeller-token") != labels || mounts("data") == labels || password == labels || (c.Image == "registry.example/curl:8") != labels {
			t.Errorf("%s runs %s; token %t, data %t, password %t", c.Name, c.Image, mounts("labeller-token"), mounts("data"), password)
		}
	}
}

func TestScalingChangesNoPod(t *testing.T) {
	small := withEngine(t, cache(func(s *model.Spec) { s.Members = ptr.To[int32](1) }), valkey.Options{})
	large := withEngine(t, cache(func(s *model.Spec) { s.Members = ptr.To[int32](17) }), valkey.Options{})
	if diff := cmp.Diff(member(t, small), member(t, large)); diff != "" {
		t.Error(diff)
	}
}

func TestEveryCommandIsAScript(t *testing.T) {
	engine := withEngine(t, cache(nil), valkey.Options{}).Engine
	main := engine.Template.Spec.Containers[0]
	commands := [][]string{main.Command, main.Lifecycle.PreStop.Exec.Command, main.ReadinessProbe.Exec.Command}
	for _, container := range engine.Template.Spec.InitContainers {
		commands = append(commands, container.Command)
	}
	for _, task := range engine.Tasks {
		commands = append(commands, task.Container.Command)
	}
	for _, command := range commands {
		if !strings.HasPrefix(engine.Scripts[path.Base(command[0])], "#!") {
			t.Errorf("%s is not a script that can be run", command[0])
		}
	}
}

func TestAnEngineForAnotherClusterIsRefused(t *testing.T) {
	cluster := withEngine(t, cache(nil), valkey.Options{})
	if err := podwright.Validate(cluster); err != nil {
		t.Fatal(err)
	}
	cluster.Spec.SecretName = "other"
	if podwright.Validate(cluster) == nil {
		t.Error("Sentinel would read the old Secret")
	}
	if _, err := valkey.Engine(nil, valkey.Options{}); err == nil {
		t.Error("a nil cluster is accepted")
	}
}

// The digests are those of the first release, whose template held the labeller's container, volume and rule.
func TestWhatACallerAppendsKeepsItsPlace(t *testing.T) {
	cluster := withEngine(t, cache(nil), valkey.Options{})
	engine, pod := &cluster.Engine, &cluster.Engine.Template.Spec
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "mine", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
	pod.InitContainers = append(pod.InitContainers, corev1.Container{Name: "prepare", Command: []string{"true"}})
	engine.Sidecars = append(engine.Sidecars, model.Sidecar{Container: corev1.Container{Name: "watch", Command: []string{"true"}}})
	engine.Rules = append(engine.Rules, rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"services"}, Verbs: []string{"get"}})
	annotations := member(t, cluster).Annotations
	if got, want := annotations["podwright.dev/digest"]+" "+annotations["podwright.dev/restart"], "v1-d57b481eb5443480ce34700b00436af8 v1-a3b830f010c38fde4d2d1cfe30af6764"; got != want {
		t.Errorf("got the digests %s, want %s", got, want)
	}
}
