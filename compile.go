package podwright

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Compiled is a valid cluster, ready to be rendered or planned many times. It builds each object once.
// It never changes, shares nothing with its input or its results, and is safe for concurrent use.
type Compiled struct {
	source   *model.Cluster
	resolved *resolve.Resolved
	secrets  []Secret
}

// Compile does the part of [Render], [Secrets] and [Next] that depends only on the model: it validates the cluster,
// checks a tenant's rules and applies the overlays. Keep the result for as long as the model stays the same, and
// pass it as [Input.Compiled]. The objects and plans are those that the model itself would give.
//
// It accepts what an operator must be able to look after. [Validate] also refuses an engine that could not work,
// and an overlay that matches nothing.
func Compile(cluster *model.Cluster) (*Compiled, error) {
	source := cluster.DeepCopy()
	resolved, err := resolve.Cluster(source)
	if err != nil {
		return nil, err
	}
	// This builds every object, and so finds the faults that show only then.
	secrets, err := secretsOf(resolved)
	if err != nil {
		return nil, err
	}
	return &Compiled{source: source, resolved: resolved, secrets: secrets}, nil
}

// Matches reports whether a model is, field for field, the one that was compiled. It is false for a nil Compiled.
func (c *Compiled) Matches(cluster *model.Cluster) bool {
	return c.check() == nil && reflect.DeepEqual(c.source, cluster)
}

// Cluster returns a copy of the model that was compiled.
func (c *Compiled) Cluster() *model.Cluster {
	if c == nil {
		return nil
	}
	return c.source.DeepCopy()
}

// Render is [Render] for the compiled model.
func (c *Compiled) Render(options Options) ([]plan.Object, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	shared, err := render(c.resolved, options)
	if err != nil {
		return nil, err
	}
	objects := make([]plan.Object, len(shared))
	for i, obj := range shared {
		objects[i] = copyOf(obj)
	}
	return objects, nil
}

// Secrets is [Secrets] for the compiled model.
func (c *Compiled) Secrets() []Secret {
	if c == nil {
		return nil
	}
	secrets := slices.Clone(c.secrets)
	for i := range secrets {
		secrets[i].Keys, secrets[i].DNSNames = slices.Clone(secrets[i].Keys), slices.Clone(secrets[i].DNSNames)
	}
	return secrets
}

func (c *Compiled) check() error {
	if c == nil || c.resolved == nil {
		return invalid.Error(field.ErrorList{field.Required(field.NewPath("compiled"), "use what Compile has returned")})
	}
	return nil
}

func copyOf(obj plan.Object) plan.Object {
	if obj == nil {
		return nil
	}
	return obj.DeepCopyObject().(plan.Object)
}
