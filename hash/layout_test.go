package hash_test

import (
	"sync"
	"testing"

	"github.com/podwright/podwright/hash"
)

func TestFirstCallsForATypeMayBeConcurrent(t *testing.T) {
	type tree struct {
		Name     string
		Children []tree
	}
	value := tree{Children: []tree{{Name: "leaf"}}}
	digests := make([]hash.Digest, 8)
	var group sync.WaitGroup
	for i := range digests {
		group.Add(1)
		go func() {
			defer group.Done()
			digests[i], _ = hash.Of(&value)
		}()
	}
	group.Wait()
	for _, got := range digests {
		if want := mustOf(t, value); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
