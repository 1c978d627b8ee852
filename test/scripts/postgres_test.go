//go:build scripts

package scripts_test

import (
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

const accessKey, secretKey = "test-access", "test-secret"

func TestPostgresArchive(t *testing.T) {
	need(t, "PostgreSQL 15 or later and libnss-wrapper, and put PostgreSQL's own bin directory on PATH", "postgres", "pg_ctl", "initdb", "psql")
	run := func(t *testing.T, tool postgres.Tool, env ...string) {
		cluster := shop()
		cluster.Spec.Backup = &model.Backup{Repository: model.Location{S3: &model.S3{Bucket: "unused"}}}
		engine, err := postgres.Engine(cluster, postgres.Options{BackupTool: tool})
		must(t, err)
		runScenarios(t, "postgres.sh", engine, append(env, "PODWRIGHT_REPOSITORY_TOOL="+string(tool))...)
	}
	t.Run("pgbackrest", func(t *testing.T) {
		need(t, "pgbackrest", "pgbackrest")
		run(t, postgres.PGBackRest, "PODWRIGHT_REPOSITORY_TYPE=volume", "PODWRIGHT_REPOSITORY_PATH="+openDir(t), "PGBACKREST_COMPRESS_TYPE=lz4")
	})
	t.Run("barman-cloud", func(t *testing.T) {
		need(t, "barman-cli-cloud", "barman-cloud-backup")
		run(t, postgres.BarmanCloud, startS3(t)...)
	})
}

// startS3 starts MinIO behind TLS on loopback, and returns the variables of a repository in it.
func startS3(t *testing.T) []string {
	need(t, "minio-server from conda-forge", "minio")
	data, authority := t.TempDir(), filepath.Join(openDir(t), "ca.crt")
	must(t, os.Mkdir(filepath.Join(data, "backups"), 0o755))
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	plain := &url.URL{Scheme: "http", Host: free.Addr().String()}

	minio := exec.CommandContext(t.Context(), "minio", "server", "--address", plain.Host, data)
	minio.Env = []string{"HOME=" + t.TempDir(), "MINIO_ROOT_USER=" + accessKey, "MINIO_ROOT_PASSWORD=" + secretKey, "MINIO_UPDATE=off", "MINIO_BROWSER=off"}
	must(t, minio.Start())
	t.Cleanup(func() { _ = minio.Wait() })
	for deadline := time.Now().Add(5 * time.Minute); !answers(plain.JoinPath("minio/health/cluster")); time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			t.Fatal("MinIO did not start")
		}
	}

	front := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(plain))
	t.Cleanup(front.Close)
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw}), 0o644))
	var env []string
	for name, value := range map[string]string{
		"TYPE": "s3", "ENDPOINT": front.Listener.Addr().String(), "REGION": "us-east-1", "BUCKET": "backups", "PATH": "/test",
		"PATH_STYLE": "true", "ACCESS_KEY": accessKey, "SECRET_KEY": secretKey, "CA_FILE": authority,
	} {
		env = append(env, "PODWRIGHT_REPOSITORY_"+name+"="+value)
	}
	return env
}

func answers(address *url.URL) bool {
	response, err := http.Get(address.String())
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
