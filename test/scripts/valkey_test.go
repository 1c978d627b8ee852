//go:build scripts

package scripts_test

import (
	"testing"

	"github.com/podwright/podwright/engine/valkey"
)

func TestValkeyFollowsOnlyItsOwnData(t *testing.T) {
	need(t, "valkey-server from conda-forge", "valkey-server", "valkey-cli")
	engine, err := valkey.Engine(shop(), valkey.Options{})
	must(t, err)
	runScenarios(t, "valkey.sh", engine)
}
