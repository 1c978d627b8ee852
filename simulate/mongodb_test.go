package simulate_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/simulate"
)

func TestTheMongoDBExamplePassesTheCheck(t *testing.T) {
	read := func(name string) (clusterfile.File, error) {
		data, err := fs.ReadFile(os.DirFS("../examples/mongodb"), name)
		return clusterfile.File{Name: name, Data: data}, err
	}
	file := testcluster.Must(read("cluster.yaml"))
	file.ReadEngine = read
	simulate.Check(t, testcluster.Must(clusterfile.Load(file))[0].Cluster, nil, simulate.Walks{Count: 5})
}
