//go:build scripts

package scripts_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

func servedShop() *model.Cluster {
	cluster := shop()
	cluster.Spec.Backup = &model.Backup{Repository: model.Location{
		Volume: &model.VolumeLocation{ClaimName: "backups", AccessMode: corev1.ReadWriteOnce, Path: "a b+c/ü"},
	}}
	return cluster
}

// The members get the variables of their Pod, with an address on loopback. The scenario runs the server itself.
func TestPostgresArchiveOnAServedVolume(t *testing.T) {
	t.Parallel()
	need(t, "openssl", "openssl")
	options, cluster := postgres.Options{BackupTool: postgres.PGBackRest, BackupCompression: postgres.LZ4}, servedShop()
	var err error
	cluster.Engine, err = postgres.Engine(cluster, options)
	must(t, err)
	pod, err := podspec.Pod(cluster, 0)
	must(t, err)
	var env []string
	for _, variable := range pod.Spec.Containers[0].Env {
		if strings.HasPrefix(variable.Name, "PODWRIGHT_REPOSITORY_") {
			env = append(env, variable.Name+"="+variable.Value)
		}
	}
	certificates := openDir(t)
	certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", nil, nil)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(certificates, "tls.crt"), certificate, 0o644))
	must(t, os.WriteFile(filepath.Join(certificates, "tls.key"), key, 0o644))
	env = append(env, repository("ENDPOINT=localhost:"+freeAddress(t).Port(), "SECRET_KEY=it's a $ecret")...)
	runArchive(t, "served.sh", options, append(env, "CERTIFICATES="+certificates)...)
}
