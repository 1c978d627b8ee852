package driver

import (
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
)

// askAgain is how long an optional kind that the server lacks is taken to stay away. A client asks the server
// about such a kind at every mention.
const askAgain = time.Minute

// memory holds what the driver has learnt about the server. Forgetting any of it costs only a request.
func (d *Driver) memory() *cache.Expiring {
	if d.remembered.Load() == nil {
		d.remembered.CompareAndSwap(nil, cache.NewExpiring())
	}
	return d.remembered.Load().(*cache.Expiring)
}

type lackingKind struct{ apiVersion, kind string }

func (d *Driver) lacks(apiVersion, kind string) bool {
	_, known := d.memory().Get(lackingKind{apiVersion, kind})
	return known
}

func (d *Driver) noteLacking(apiVersion, kind string) {
	d.memory().Set(lackingKind{apiVersion, kind}, nil, askAgain)
}
