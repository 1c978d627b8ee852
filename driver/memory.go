package driver

import (
	"regexp"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
)

// askAgain is how long an optional kind that the server lacks is taken to stay away. A client asks the server
// about such a kind at every mention.
const askAgain = time.Minute

// memory holds what the driver has learnt or worked out. Forgetting any of it costs only a request, or a little time.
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

type pattern string

// compiled keeps an engine's regular expression for an hour, so that one that is no longer used goes.
func (d *Driver) compiled(expression string) (*regexp.Regexp, error) {
	if known, ok := d.memory().Get(pattern(expression)); ok {
		return known.(*regexp.Regexp), nil
	}
	compiled, err := regexp.Compile(expression)
	if err == nil {
		d.memory().Set(pattern(expression), compiled, time.Hour)
	}
	return compiled, err
}
