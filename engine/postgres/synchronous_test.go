package postgres_test

import (
	"maps"
	"testing"

	"github.com/podwright/podwright/engine/postgres"
)

func TestCommitsWaitForAStandbyUnlessAskedOtherwise(t *testing.T) {
	for _, asynchronous := range []bool{false, true} {
		got := shared(t, shop(), postgres.Options{Asynchronous: asynchronous})
		if got.Synchronous == asynchronous || got.Strict || got.Standbys != 1 {
			t.Errorf("with asynchronous %t, got %+v", asynchronous, got)
		}
	}
}

func TestAsynchronousRestartsNoMember(t *testing.T) {
	if !maps.Equal(mustEngine(t, shop(), postgres.Options{}).Files, mustEngine(t, shop(), postgres.Options{Asynchronous: true}).Files) {
		t.Error("the files that are read at start differ")
	}
}

func TestAsynchronousContradictsSynchronous(t *testing.T) {
	requireFault(t, shop(), postgres.Options{Asynchronous: true, Synchronous: &postgres.Synchronous{}}, "engine.postgres.asynchronous", "remove one")
}
