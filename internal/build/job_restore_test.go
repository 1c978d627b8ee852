package build_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func restoreOf(t *testing.T, id int64, source model.Source) build.JobRequest {
	t.Helper()
	c := shop(t, model.ByLabel, func(c *model.Cluster) { c.Spec.Restore = &model.Restore{Enabled: true, ID: id, Source: source} })
	return testcluster.Must(build.RestoreRequest(c, 0))
}

func requestValue(request build.JobRequest, name string) string {
	if i := slices.IndexFunc(request.Env, func(env corev1.EnvVar) bool { return env.Name == name }); i >= 0 {
		return request.Env[i].Value
	}
	return ""
}

func TestWhichArchiveARestoreReads(t *testing.T) {
	elsewhere := &model.Location{Volume: &model.VolumeLocation{ClaimName: "elsewhere"}}
	for _, tc := range []struct {
		reason       string
		source       model.Source
		archive, own string
	}{
		{"its own by default", model.Source{}, "shop", "true"},
		{"another cluster's", model.Source{Cluster: "blog"}, "blog", ""},
		{"one by name", model.Source{Archive: "earlier"}, "earlier", ""},
		{"its name in another repository is not its own", model.Source{Repository: elsewhere, Archive: "shop"}, "shop", ""},
	} {
		request := restoreOf(t, 1, tc.source)
		wantEqual(t, tc.reason, []string{request.SourceArchive, requestValue(request, "PODWRIGHT_OWN_ARCHIVE")}, []string{tc.archive, tc.own})
	}
}

func TestARestoresIDFollowsWhatIsAsked(t *testing.T) {
	noon := model.Target{Time: "2030-03-04T12:00:00Z"}
	first := restoreOf(t, 1, model.Source{Target: noon})
	wantEqual(t, "SQL's spelling", requestValue(first, "PODWRIGHT_TARGET_TIME"), "2030-03-04 12:00:00+00")
	for _, tc := range []struct {
		reason string
		id     int64
		source model.Source
		same   bool
	}{
		{"the same time in another zone", 1, model.Source{Target: model.Target{Time: "2030-03-04T17:30:00+05:30"}}, true},
		{"another time", 1, model.Source{Target: model.Target{Time: "2030-03-04T12:00:00.5Z"}}, false},
		{"a higher id", 2, model.Source{Target: noon}, false},
		{"another archive", 1, model.Source{Target: noon, Archive: "earlier"}, false},
		{"an option", 1, model.Source{Target: noon, Options: []string{"--fast"}}, false},
	} {
		wantEqual(t, tc.reason, restoreOf(t, tc.id, tc.source).ID == first.ID, tc.same)
	}
}

func TestOnlyARestoreMayReplaceData(t *testing.T) {
	c := shop(t, model.ByLabel, func(c *model.Cluster) { c.Spec.Bootstrap = &model.Bootstrap{Source: model.Source{Cluster: "blog"}} })
	wantEqual(t, "a bootstrap", requestValue(testcluster.Must(build.BootstrapRequest(c, 0)), "PODWRIGHT_REPLACE"), "")
	wantEqual(t, "a restore", requestValue(restoreOf(t, 1, model.Source{}), "PODWRIGHT_REPLACE"), "true")
}
