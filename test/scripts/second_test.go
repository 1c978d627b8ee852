//go:build scripts

package scripts_test

import (
	"fmt"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/model"
)

func repositoryOutage(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 1)
	n.backUpToS3()
	second := n.cluster.Spec.Backup.Repository.DeepCopy()
	second.S3.Path, second.S3.SecretName = "/spare", "spare"
	n.cluster.Spec.Backup.SecondRepository = second
	n.secrets["spare/access-key"], n.secrets["spare/secret-key"] = accessKey, secretKey
	n.start(0)
	n.awaitCondition("Archiving", "True")
	n.succeed(n.task(model.TaskBackup, "shop-0"))
	hasWindow := func() (string, error) { return fmt.Sprint(n.status().Backups.RestorableUntil != nil), nil }
	n.await("the window", hasWindow, "true")

	for secret, field := range map[string]string{"s3": "spec.backup.repository", "spare": "spec.backup.secondRepository"} {
		t.Log(field, "refuses its key")
		n.secrets[secret+"/secret-key"] = "wrong"
		n.sync("shop-0")
		n.awaitCondition("Archiving", "False RepositoryUnreadable: shop-0: "+field)
		committed := time.Now().Truncate(time.Second)
		n.query("shop-0", "CREATE TABLE "+secret+" (n int); SELECT pg_switch_wal()")
		n.awaitCondition("Archiving", "False RepositoryBehind: shop-0: "+field+": WAL from")
		if isFirst, until := secret == "s3", n.status().Backups.RestorableUntil; isFirst != (until == nil) {
			t.Errorf("the window ends at %v", until)
		}

		n.secrets[secret+"/secret-key"] = secretKey
		n.sync("shop-0")
		n.awaitCondition("Archiving", "True Archiving: both")
		n.await("the window to cover the outage", func() (string, error) {
			until := n.status().Backups.RestorableUntil
			return fmt.Sprint(until != nil && !until.Time.Before(committed)), nil
		}, "true")
	}
}
