package component_test

import (
	"testing"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/plan"
)

func TestGolden(t *testing.T) {
	testcluster.GoldenFiles(t, "testdata/*/manifest.yaml", func(input clusterfile.File) ([]plan.Object, error) {
		objects, err := component.Decode(input.Data)
		if err != nil {
			return nil, err
		}
		return component.Render(component.Component{Name: "pooler", Namespace: "store", Objects: objects})
	})
}
