package podwright_test

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

func withConfigFile(name string, config map[string]string) *model.Cluster {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Engine.ConfigFile, cluster.Engine.Files = name, map[string]string{"other": "text"}
	cluster.Spec.Config = config
	return cluster
}

func TestConfigFileHoldsTheSettingsAndRestartsMembers(t *testing.T) {
	render := func(config map[string]string) (file, restart string) {
		objects, err := podwright.Render(withConfigFile("settings", config), podwright.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, object := range objects {
			switch object := object.(type) {
			case *corev1.ConfigMap:
				file = object.Data["settings"]
			case *corev1.Pod:
				restart = object.Annotations[naming.KeysFor("").Restart]
			}
		}
		return file, restart
	}
	file, before := render(map[string]string{"b": `x="$y"`, "a": ""})
	if want := "a=\nb=x=\"$y\"\n"; file != want {
		t.Errorf("the file is %q, want %q", file, want)
	}
	if _, after := render(map[string]string{"a": ""}); after == before {
		t.Error("removing a setting restarts nobody")
	}
}

func TestConfigFileRefusesWhatItCannotHold(t *testing.T) {
	for _, test := range []struct{ reason, file, name, value, want string }{
		{"a second line would be another setting", "settings", "a", "1\nb=2", "spec.config[a]"},
		{"the name would end early", "settings", "a=b", "1", "spec.config[a=b]"},
		{"a ConfigMap has a limit", "settings", "a", strings.Repeat("x", 1<<20), "spec.config"},
		{"the engine has such a file", "other", "a", "1", "engine.configFile"},
		{"Podwright has such a file", "primary", "a", "1", "engine.configFile"},
		{"nothing would read the setting", "", "a", "1", "spec.config"},
		{"it is no file's name", "a/b", "a", "1", "engine.configFile"},
	} {
		var fault *field.Error
		if err := podwright.Validate(withConfigFile(test.file, map[string]string{test.name: test.value})); !errors.As(err, &fault) || fault.Field != test.want {
			t.Errorf("%s: got %v, want a fault at %s", test.reason, err, test.want)
		}
	}
}
