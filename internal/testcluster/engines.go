package testcluster

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/model"
)

// Valkey returns a Valkey cluster with settings, TLS and scheduled backups.
func Valkey() *model.Cluster {
	cluster := Custom(model.ByLabel)
	cluster.Spec.Config = map[string]string{"maxmemory": "512mb"}
	cluster.Spec.TLS = &model.TLS{SecretName: "shop-tls"}
	cluster.Spec.Backup = &model.Backup{Repository: model.Location{Volume: &model.VolumeLocation{ClaimName: "backups"}}, Schedule: "@daily"}
	cluster.Engine = Must(valkey.Engine(cluster, valkey.Options{}))
	return cluster
}

// MariaDB returns a cluster on the engine of examples/mariadb. It has no fingerprint.
func MariaDB() *model.Cluster {
	cluster := Custom(model.ByCaller)
	cluster.Spec.Config = map[string]string{"max_connections": "200"}
	cluster.Engine = *mariaDBEngine().DeepCopy()
	return cluster
}

var mariaDBEngine = sync.OnceValue(func() *model.Engine {
	_, source, _, _ := runtime.Caller(0)
	var file struct {
		Engine struct {
			Custom model.Engine `json:"custom"`
		} `json:"engine"`
	}
	data := Must(os.ReadFile(filepath.Join(filepath.Dir(source), "../../examples/mariadb/cluster.yaml")))
	return Must(&file.Engine.Custom, yaml.Unmarshal(data, &file))
})

func (d dice) mariaDB(cluster *model.Cluster) func() model.Engine {
	cluster.Spec.Config = maybe(d, map[string]string{"max_connections": "200", "init_connect": `SET @a = "it's"`})
	cluster.Spec.Primary = maybe(d, ptr.To(ptr.Deref(cluster.Spec.Members, 3)-1))
	d.differ(cluster, true, map[string]string{"sort_buffer_size": "4M"})
	return func() model.Engine { return *mariaDBEngine().DeepCopy() }
}
