package helm

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/plan"
)

// Options is everything that a chart can see.
type Options struct {
	// Name is the release's name.
	Name string
	// Namespace is the release's namespace. Give the component the same one.
	Namespace string
	// Values override the chart's own, as a values file does. They may be
	// anything that encodes as JSON.
	Values map[string]any
	// KubeVersion is the server's version, such as v1.34.2. It is required,
	// since a default would change the objects whenever Helm is upgraded.
	KubeVersion string
	// APIVersions are added to those of Kubernetes itself, in the forms
	// "group/version" and "group/version/Kind".
	APIVersions []string
	// ServedAPIVersions, if set, take the place of the built-in list of Kubernetes' own, which
	// has beta versions that a server may have dropped. driver.Capabilities asks the server for them.
	ServedAPIVersions []string
	// KeepFirstRandom allows objects that differ from one render to the next,
	// and makes them create-only. Without it they are an error.
	KeepFirstRandom bool
}

// Release is a rendered chart. Pass Objects and Policies on to a component.
type Release struct {
	// Objects holds the files of crds/, the templates, and the install hooks.
	Objects []plan.Object
	// Policies makes create-only what Helm never upgrades: the files of crds/,
	// and hooks that run on install alone.
	Policies []component.Rule
	// SkippedHooks lists the hooks left out of Objects, tests aside.
	SkippedHooks []plan.Ref
}

// Render renders the chart as a first install. The lookup function finds
// nothing, as in "helm template". Unless KeepFirstRandom is set, the same options
// give the same objects: the chart is rendered twice to make sure.
func (c *Chart) Render(options Options) (Release, error) {
	capabilities, err := options.capabilities()
	if err != nil {
		return Release{}, err
	}
	now := time.Now()
	first, err := c.render(options, capabilities, now)
	if err != nil {
		return Release{}, err
	}
	// Every part of the date differs, so any use of the clock shows.
	second, err := c.render(options, capabilities, now.Add(400*24*time.Hour+time.Hour+time.Minute+time.Second))
	if err != nil {
		return Release{}, err
	}
	if err := first.settle(second, options.KeepFirstRandom); err != nil {
		return Release{}, err
	}
	return first, nil
}

func (o Options) capabilities() (*common.Capabilities, error) {
	var fieldErrs field.ErrorList
	if err := chartutil.ValidateReleaseName(o.Name); err != nil {
		fieldErrs = append(fieldErrs, field.Invalid(field.NewPath("name"), o.Name, err.Error()))
	}
	for _, message := range validation.IsDNS1123Label(o.Namespace) {
		fieldErrs = append(fieldErrs, field.Invalid(field.NewPath("namespace"), o.Namespace, message))
	}
	version, err := common.ParseKubeVersion(o.KubeVersion)
	if err != nil {
		fieldErrs = append(fieldErrs, field.Invalid(field.NewPath("kubeVersion"), o.KubeVersion, "give the server's version, such as v1.34.2"))
	}
	if len(fieldErrs) > 0 {
		return nil, invalid.Error(fieldErrs)
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *version
	capabilities.APIVersions, err = o.apiVersions(version)
	return capabilities, err
}

func (c *Chart) render(options Options, capabilities *common.Capabilities, now time.Time) (Release, error) {
	loaded, err := c.load()
	if err != nil {
		return Release{}, err
	}
	if want := loaded.Metadata.KubeVersion; want != "" && !chartutil.IsCompatibleRange(want, capabilities.KubeVersion.String()) {
		return Release{}, invalid.Error(field.ErrorList{field.Invalid(field.NewPath("kubeVersion"), options.KubeVersion, "the chart needs "+want)})
	}
	values, err := plainValues(options.Values)
	if err == nil {
		err = chartutil.ProcessDependencies(loaded, values)
	}
	if err == nil {
		release := common.ReleaseOptions{Name: options.Name, Namespace: options.Namespace, Revision: 1, IsInstall: true}
		values, err = commonutil.ToRenderValues(loaded, values, release, capabilities)
	}
	if err != nil {
		return Release{}, invalid.Error(field.ErrorList{field.Invalid(field.NewPath("values"), field.OmitValueType{}, strings.TrimSpace(err.Error()))})
	}
	files, err := engine.Engine{CustomTemplateFuncs: repeatable(now)}.RenderWithContext(context.Background(), loaded, values)
	if err != nil {
		return Release{}, fmt.Errorf("render chart %s: %w", loaded.Name(), err)
	}
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	return collect(loaded.CRDObjects(), files)
}

// plainValues returns a copy with only the types that a values file gives.
// Helm merges no other kind of map, and templates may write to their values.
func plainValues(values map[string]any) (map[string]any, error) {
	plain := map[string]any{}
	if len(values) == 0 {
		return plain, nil
	}
	encoded, err := json.Marshal(values)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &plain)
	return plain, err
}
