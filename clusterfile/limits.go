package clusterfile

import (
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/model"
)

// The limits of one file. An ordinary cluster takes under 2 KiB and 100 values.
const (
	// MaxBytes is the size of the largest file. Read one byte more, and Load reports the excess.
	MaxBytes = 4 << 20
	// MaxValues is the most scalars, lists and mappings, once aliases are expanded.
	MaxValues = 50_000
)

var fileLimits = decode.Limits{Bytes: MaxBytes, Values: MaxValues, Marks: 3 * MaxValues, Remedy: "split it"}

// maxClusters bounds a file's documents, each of which costs a whole engine however short it is.
const maxClusters = 500

// maxOutput bounds the sum of outputSize over a file.
const maxOutput = 128 << 20

// outputSize is a generous estimate of the bytes that a valid cluster's members take. A short file
// can ask for gigabytes, since each member, PVC and inheriting sidecar repeats parts of the spec.
func outputSize(cluster *model.Cluster) int {
	spec := cluster.Spec
	spec.Config = nil
	size := 1 << 10
	for _, part := range []any{spec, cluster.Engine.Template, cluster.Engine.Sidecars} {
		text, _ := json.Marshal(part) // It was read from JSON.
		size += len(text)
	}
	copies := 1 + len(spec.Volumes)
	for _, sidecar := range slices.Concat(cluster.Engine.Sidecars, spec.Sidecars) {
		if sidecar.InheritEnv || sidecar.InheritMounts {
			copies++
		}
	}
	return int(min(int64(members(cluster))*int64(copies)*int64(size), maxOutput+1))
}

func members(cluster *model.Cluster) int32 {
	return *model.Default(&model.Cluster{Spec: model.Spec{Members: cluster.Spec.Members}}).Spec.Members
}

func tooMuchOutput(cluster *model.Cluster) error {
	return field.Invalid(field.NewPath("spec", "members"), members(cluster), fmt.Sprintf(
		"the members of this file would pass the limit of %d MiB of objects: use fewer members, move long text to a ConfigMap, or split the file", maxOutput>>20))
}
