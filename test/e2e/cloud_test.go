//go:build e2e

package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/test/internal/harness"
)

// idleMember starts a member's Pod that has its files, variables and mounts, and runs no server.
func idleMember(e *harness.Env, name, image string, repository model.Location) string {
	e.T.Helper()
	cluster := &model.Cluster{Name: name, Namespace: e.Namespace, Spec: model.Spec{
		Members: new(int32(1)), Image: image, Backup: &model.Backup{Repository: repository},
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
	}}
	var err error
	cluster.Engine, err = postgres.Engine(cluster, postgres.Options{})
	e.Must(err)
	spec := &cluster.Engine.Template.Spec
	spec.TerminationGracePeriodSeconds = new(int64(1))
	main := &spec.Containers[0]
	main.Command, main.StartupProbe, main.LivenessProbe, main.ReadinessProbe = []string{"sleep", "infinity"}, nil, nil, nil
	objects, err := podwright.Render(cluster, podwright.Options{})
	e.Must(err)
	e.CreateSecrets(cluster)
	e.Apply(objects...)
	return name + "-0"
}

// parseSettings has each tool read the settings of a location, and stops it before it would connect:
// pgBackRest by a path outside its repository, and barman-cloud by calling its parser alone.
const parseSettings = `
source /podwright/files/lib.sh
source /podwright/files/repository.sh
mkdir -p "$run_dir"
use_location REPOSITORY
if [[ ${at[TOOL]} == pgbackrest ]]; then
	backrest repo-ls /outside 2>&1 || true
else
	python3 -c 'import sys; from barman.clients.cloud_backup_list import parse_arguments as p; a = p(sys.argv[1:]); print(a.cloud_provider, a.source_url)' "${store[@]}" "${at[ARCHIVE]}"
fi`

func TestPostgresToolsAcceptGCSAndAzureSettings(t *testing.T) {
	harness.EachImage(t, func(t *testing.T, image string) {
		e := harness.New(t)
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		e.Must(err)
		keyFile, err := json.Marshal(map[string]string{
			"type": "service_account", "client_email": "backups@example.test", "token_uri": "https://localhost/token",
			"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		})
		e.Must(err)
		e.Secret("store", map[string]string{"key.json": string(keyFile), "account-key": "c2VjcmV0"})
		access := model.Access{SecretName: "store"}
		cases := []struct {
			name, barman string
			location     model.Location
		}{
			{"gcs", "google-cloud-storage gs://backups/shop", model.Location{GCS: &model.GCS{Bucket: "backups", Path: "shop", Access: access}}},
			{"azure", "azure-blob-storage https://acme.blob.core.windows.net/backups/shop",
				model.Location{Azure: &model.Azure{Account: "acme", Container: "backups", Path: "shop", Access: access}}},
		}
		for _, c := range cases {
			pod := idleMember(e, c.name, image, c.location)
			e.AwaitPod(pod)
			for tool, want := range map[postgres.Tool]string{postgres.PGBackRest: "'/outside' is not in base path '/shop'", postgres.BarmanCloud: c.barman} {
				if got := e.Run(pod, "env", "PODWRIGHT_REPOSITORY_TOOL="+string(tool), "bash", "-c", parseSettings); !strings.Contains(got, want) {
					t.Errorf("%s on %s says %q, want %q", tool, c.name, got, want)
				}
			}
			e.Delete(&corev1.Pod{ObjectMeta: e.Meta(pod)})
		}
	})
}
