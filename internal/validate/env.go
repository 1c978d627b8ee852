package validate

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Env checks a list of variables.
func (c *Checker) Env(list *Path, env []corev1.EnvVar) {
	var names NameSet
	for i := range env {
		variable, p := &env[i], list.Index(i)
		c.Need(p.Child("name"), variable.Name, EnvName)
		// Server-side apply refuses a list in which a name comes twice.
		if names.Repeats(variable.Name) {
			c.Duplicate(p.Child("name"), variable.Name, "set each variable once")
		}
		c.Text(p.Child("value"), variable.Value)
		if variable.ValueFrom != nil {
			c.AtMostOne(p, Given("value", variable.Value != ""), Given("valueFrom", true))
			c.envSource(p.Child("valueFrom"), variable.ValueFrom)
		}
	}
}

func (c *Checker) envSource(p *Path, from *corev1.EnvVarSource) {
	c.ExactlyOne(p, Given("fieldRef", from.FieldRef != nil), Given("resourceFieldRef", from.ResourceFieldRef != nil),
		Given("configMapKeyRef", from.ConfigMapKeyRef != nil), Given("secretKeyRef", from.SecretKeyRef != nil),
		Given("fileKeyRef", from.FileKeyRef != nil))
	if ref := from.FieldRef; ref != nil {
		OneOf(c, p.Child("fieldRef").Child("apiVersion"), ref.APIVersion, "v1")
		if !isMetadataEntry(ref.FieldPath) {
			NeedOneOf(c, p.Child("fieldRef").Child("fieldPath"), ref.FieldPath,
				"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels['key']", "metadata.annotations['key']",
				"spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
		}
	}
	if ref := from.ResourceFieldRef; ref != nil && !strings.HasPrefix(ref.Resource, "limits.") && !strings.HasPrefix(ref.Resource, "requests.") {
		c.Invalid(p.Child("resourceFieldRef").Child("resource"), ref.Resource, "name a request or a limit, such as limits.memory")
	}
	if ref := from.ConfigMapKeyRef; ref != nil {
		c.Need(p.Child("configMapKeyRef").Child("name"), ref.Name, ObjectName)
		c.Need(p.Child("configMapKeyRef").Child("key"), ref.Key, FileName)
	}
	if ref := from.SecretKeyRef; ref != nil {
		c.Need(p.Child("secretKeyRef").Child("name"), ref.Name, ObjectName)
		c.Need(p.Child("secretKeyRef").Child("key"), ref.Key, FileName)
	}
}

// isMetadataEntry matches metadata.labels['key'] and metadata.annotations['key'].
func isMetadataEntry(fieldPath string) bool {
	entries, rest, _ := strings.Cut(fieldPath, "['")
	key, closed := strings.CutSuffix(rest, "']")
	switch entries {
	case "metadata.labels":
		return closed && isLabelKey(key)
	case "metadata.annotations":
		return closed && isLabelKey(strings.ToLower(key))
	}
	return false
}

// EnvFrom checks the ConfigMaps and Secrets that variables are read from.
func (c *Checker) EnvFrom(list *Path, sources []corev1.EnvFromSource) {
	for i := range sources {
		from, p := &sources[i], list.Index(i)
		c.Allow(p.Child("prefix"), from.Prefix, EnvName)
		c.ExactlyOne(p, Given("configMapRef", from.ConfigMapRef != nil), Given("secretRef", from.SecretRef != nil))
		if from.ConfigMapRef != nil {
			c.Need(p.Child("configMapRef").Child("name"), from.ConfigMapRef.Name, ObjectName)
		}
		if from.SecretRef != nil {
			c.Need(p.Child("secretRef").Child("name"), from.SecretRef.Name, ObjectName)
		}
	}
}
