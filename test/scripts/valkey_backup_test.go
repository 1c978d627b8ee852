//go:build scripts

package scripts_test

import (
	"testing"

	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/model"
)

func TestValkeyBacksUp(t *testing.T) {
	need(t, "valkey-server from conda-forge", "valkey-server", "valkey-cli", "valkey-check-rdb", "curl")
	cluster := shop()
	cluster.Spec.Backup = &model.Backup{Repository: model.Location{S3: &model.S3{Bucket: "unused", Access: model.Access{SecretName: "unused"}}}}
	engine, err := valkey.Engine(cluster, valkey.Options{})
	must(t, err)
	t.Run("volume", func(t *testing.T) {
		t.Parallel()
		runScenarios(t, "valkey-backup.sh", engine, repository("TYPE=volume", "PATH="+openDir(t))...)
	})
	t.Run("s3", func(t *testing.T) {
		t.Parallel()
		env := append(startS3(t), "PODWRIGHT_REPOSITORY_PATH=/a b+c&/ü", "SIDECAR="+engine.Sidecars[0].Container.Command[2])
		runScenarios(t, "valkey-backup.sh", engine, env...)
	})
}
