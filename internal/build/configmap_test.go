package build_test

import (
	"testing"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func restartDigest(t *testing.T, c *resolve.Resolved) string {
	t.Helper()
	return firstPod(t, c).Annotations[c.Keys.Restart]
}

func TestWhichFilesRestartMembers(t *testing.T) {
	file := func(name, text string) map[string]string { return map[string]string{name: text} }
	for _, tc := range []struct {
		reason                 string
		set                    func(c *model.Cluster, text string)
		restarts, reconfigures bool
	}{
		{"a script", func(c *model.Cluster, text string) { c.Engine.Scripts = file("a.sh", text) }, false, false},
		{"a file read at the start", func(c *model.Cluster, text string) { c.Engine.Files = file("a", text) }, true, false},
		{"a setting", func(c *model.Cluster, text string) { c.Engine.ConfigFile, c.Spec.Config = "a", file("b", text) }, true, false},
		{"a request", func(c *model.Cluster, text string) { c.Spec.Rollout.RestartID = text }, true, false},
		{"a live file", func(c *model.Cluster, text string) { c.Engine.LiveFiles = file("a", text) }, false, true},
		{"a live file that no task applies", func(c *model.Cluster, text string) {
			c.Engine.LiveFiles = file("a", text)
			delete(c.Engine.Tasks, model.TaskReconfigure)
		}, true, true},
	} {
		before := shop(t, model.ByLabel, func(c *model.Cluster) { tc.set(c, "1") })
		after := shop(t, model.ByLabel, func(c *model.Cluster) { tc.set(c, "2") })
		wantEqual(t, tc.reason, []bool{restartDigest(t, before) != restartDigest(t, after), build.SettingsDigest(before) != build.SettingsDigest(after)},
			[]bool{tc.restarts, tc.reconfigures})
	}
}

func TestTheConfigMapHoldsSortedSettingsAndTheNamedPrimary(t *testing.T) {
	c := shop(t, model.ByCaller, func(c *model.Cluster) {
		c.Engine.ConfigFile, c.Spec.Config, c.Spec.Primary = "store.conf", map[string]string{"b": "2", "a": "1"}, ptr.To[int32](2)
	})
	wantEqual(t, "files", testcluster.Must(build.ConfigMap(c)).Data, map[string]string{"store.conf": "a=1\nb=2\n", "primary": "shop-2"})
}
