package build

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// Pinned holds the choices on which all running members must agree, so that no rollout can change them.
type Pinned struct {
	model.Names
	DataDirectory string `json:"dataDirectory,omitempty"`
}

// pin records them on the ConfigMap, unless none has been made.
func pin(c *resolve.Resolved, files *corev1.ConfigMap) error {
	pinned := Pinned{c.Names, c.Engine.DataDirectory}
	pinned.ManagedBy = ""
	text, err := json.Marshal(pinned)
	if string(text) != "{}" {
		metav1.SetMetaDataAnnotation(&files.ObjectMeta, c.Private.Pinned, string(text))
	}
	return err
}

// PinnedOn returns what a ConfigMap records. It reports false if that cannot be read.
func PinnedOn(files *corev1.ConfigMap, key string) (pinned Pinned, ok bool) {
	text, has := files.Annotations[key]
	ok = !has || json.Unmarshal([]byte(text), &pinned) == nil
	return pinned, ok
}
