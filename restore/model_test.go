package restore_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/restore"
)

func clusterWith(bootstrap *model.Bootstrap, request *model.Restore) *model.Cluster {
	cluster := testcluster.WithTasks(testcluster.Custom(model.ByLabel))
	cluster.Spec.Bootstrap, cluster.Spec.Restore = bootstrap, request
	return cluster
}

func inPlace(source model.Source) *model.Restore {
	return &model.Restore{Enabled: true, ID: 1, Source: source}
}

func bucket(path string) *model.Location {
	return &model.Location{S3: &model.S3{Bucket: "backups", Path: path, Endpoint: "s3.example", Access: model.Access{SecretName: "s3"}}}
}

func mustJob(t *testing.T, cluster *model.Cluster) *batchv1.Job {
	t.Helper()
	job, err := restore.Job(cluster, 1)
	if err != nil {
		t.Fatal(err)
	}
	return job
}

func TestJobVariables(t *testing.T) {
	at := func(time string) *model.Cluster {
		return clusterWith(nil, inPlace(model.Source{Target: model.Target{Time: time}}))
	}
	used := &model.Bootstrap{Source: model.Source{Repository: bucket("/old")}}
	for _, test := range []struct {
		reason  string
		cluster *model.Cluster
		want    map[string]string
	}{
		{"RFC 3339 is spelt as SQL", at("2030-03-04T05:06:07.250Z"), map[string]string{"TARGET_TIME": "2030-03-04 05:06:07.25+00"}},
		{"a zone becomes UTC", at("2030-03-04 14:06:07.25+09"), map[string]string{"TARGET_TIME": "2030-03-04 05:06:07.25+00"}},
		{
			"a bootstrap may replace nothing", clusterWith(used, nil),
			map[string]string{"SOURCE_PATH": "/old", "REPOSITORY_PATH": "/shop", "SOURCE_ARCHIVE": "", "REPLACE": "", "OWN_ARCHIVE": ""},
		},
		{
			"a used bootstrap source is ignored beside a restore", clusterWith(used, inPlace(model.Source{})),
			map[string]string{"SOURCE_PATH": "/shop", "SOURCE_ARCHIVE": "shop", "REPLACE": "true", "OWN_ARCHIVE": "true"},
		},
		{
			"another cluster is found in the cluster's own repository", clusterWith(nil, inPlace(model.Source{Cluster: "till"})),
			map[string]string{"SOURCE_PATH": "/shop", "SOURCE_ARCHIVE": "till", "OWN_ARCHIVE": ""},
		},
		{
			"a name stays text", clusterWith(nil, inPlace(model.Source{Target: model.Target{Name: "$(HOME)", BackupID: "b1", Timeline: "current"}})),
			map[string]string{"TARGET_NAME": "$$(HOME)", "BACKUP_ID": "b1", "TARGET_TIMELINE": "current"},
		},
	} {
		t.Run(test.reason, func(t *testing.T) {
			env := map[string]string{}
			for _, variable := range mustJob(t, test.cluster).Spec.Template.Spec.Containers[0].Env {
				env[variable.Name] = variable.Value
			}
			for name, want := range test.want {
				if got := env["PODWRIGHT_"+name]; got != want {
					t.Errorf("PODWRIGHT_%s is %q, want %q", name, got, want)
				}
			}
		})
	}
}

func TestOptionsStaySeparateArguments(t *testing.T) {
	job := mustJob(t, clusterWith(nil, inPlace(model.Source{Options: []string{"--a=b c", "; $(X)"}})))
	if diff := cmp.Diff([]string{"--a=b c", "; $$(X)"}, job.Spec.Template.Spec.Containers[0].Args); diff != "" {
		t.Error(diff)
	}
}

func TestJobRefuses(t *testing.T) {
	ontoItself := clusterWith(&model.Bootstrap{Source: model.Source{Repository: bucket("/db/")}}, nil)
	ontoItself.Spec.Backup.Repository = *bucket("/db")
	for _, test := range []struct {
		reason  string
		cluster *model.Cluster
		member  int32
		want    []string
	}{
		{"no cluster", nil, 0, []string{"Required"}},
		{"a restore that is not enabled", clusterWith(nil, &model.Restore{ID: 1}), 0, []string{"spec.restore.enabled"}},
		{"a snapshot", clusterWith(&model.Bootstrap{Snapshot: map[string]string{"data": "monday"}}, nil), 0, []string{"spec.bootstrap.snapshot"}},
		{"a negative member", clusterWith(nil, inPlace(model.Source{})), -1, []string{"member"}},
		{
			"a time without a zone", clusterWith(nil, inPlace(model.Source{Target: model.Target{Time: "2030-03-04T05:06:07"}})), 0,
			[]string{"spec.restore.target.time", "zone"},
		},
		{"two sources", clusterWith(nil, inPlace(model.Source{Cluster: "till", Repository: bucket("/old")})), 0, []string{"repository", "cluster"}},
		{"a bootstrap from where the cluster archives", ontoItself, 0, []string{"spec.bootstrap.repository", "spec.backup.repository"}},
	} {
		t.Run(test.reason, func(t *testing.T) {
			job, err := restore.Job(test.cluster, test.member)
			if job != nil || !errors.As(err, new(*field.Error)) {
				t.Fatalf("got %v and %v, want only a field's error", job, err)
			}
			for _, words := range test.want {
				if !strings.Contains(err.Error(), words) {
					t.Errorf("%q does not say %q", err, words)
				}
			}
		})
	}
}

func TestJobForEachStore(t *testing.T) {
	access := model.Access{SecretName: "store"}
	for name, source := range map[string]*model.Location{
		"gcs":   {GCS: &model.GCS{Bucket: "backups", Path: "old", Access: access}},
		"azure": {Azure: &model.Azure{Account: "acme", Container: "backups", Path: "old", Access: access}},
	} {
		cluster := testcluster.Postgres(postgres.Options{}, func(c *model.Cluster) {
			c.Spec.Backup = nil
			c.Spec.Bootstrap = &model.Bootstrap{Source: model.Source{Repository: source}}
		})
		golden.Value(t, "testdata/"+name+".yaml", mustJob(t, cluster))
	}
}
