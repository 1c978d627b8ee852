package valkey

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/model"
)

// warn reports what is valid but cannot be meant.
func warn(cluster *model.Cluster, options Options, engine *model.Engine) {
	given := preset.SettingsOf(&cluster.Spec)
	maxMemory, limit := given["maxmemory"], cluster.Spec.Pod.Resources.Limits.Memory()
	if !limit.IsZero() && bytesOf(maxMemory.Value) >= limit.AsApproximateFloat64() {
		preset.Conflict(engine, maxMemory.Path, fmt.Sprintf("%s does not fit in the memory limit of %s, so the server is killed before it evicts or refuses anything: lower this, or raise the limit", maxMemory.Value, limit))
	}
	if policy := given["maxmemory-policy"]; policy.Path != nil && !strings.EqualFold(policy.Value, "noeviction") && bytesOf(maxMemory.Value) == 0 {
		preset.NoEffect(engine, policy.Path, "nothing is evicted without a bound: set maxmemory too")
	}
	if sync := given["appendfsync"]; sync.Path != nil && strings.EqualFold(given["appendonly"].Value, "no") {
		preset.NoEffect(engine, sync.Path, "appendonly is off, so there is no log to sync: remove one of the two")
	}
	for _, name := range []string{"min-replicas-to-write", "min-slaves-to-write"} {
		if wanted, _ := strconv.Atoi(given[name].Value); wanted > 0 && wanted >= int(*cluster.Spec.Members) {
			preset.Conflict(engine, given[name].Path, "there are not so many replicas, so every write is refused: lower this, or raise spec.members")
		}
	}
	if options.Metrics != nil {
		preset.Metrics(*options.Metrics).Warn(cluster, engine, field.NewPath("engine", "valkey", "metrics"))
	}
}

var size = regexp.MustCompile(`^(\d+)([a-z]*)$`)

// bytesOf reads a size as the server does, for which 1k is 1000 and 1kb is 1024. It returns 0 for anything else.
func bytesOf(value string) float64 {
	parts := size.FindStringSubmatch(strings.ToLower(value))
	if parts == nil {
		return 0
	}
	n, _ := strconv.ParseFloat(parts[1], 64) // Digits can only be out of range, which gives infinity.
	return n * map[string]float64{"": 1, "b": 1, "k": 1e3, "kb": 1 << 10, "m": 1e6, "mb": 1 << 20, "g": 1e9, "gb": 1 << 30}[parts[2]]
}
