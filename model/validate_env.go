package model

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const reservedEnvPrefix = "PODWRIGHT_"

func isDownwardEnv(name string) bool {
	return name == "POD_NAME" || name == "POD_NAMESPACE" || name == "POD_IP"
}

func (c *checker) env(list *place, env []corev1.EnvVar) {
	var names nameSet
	for i := range env {
		variable, p := &env[i], list.index(i)
		c.need(p.child("name"), variable.Name, envName)
		// Server-side apply refuses a list in which a name comes twice.
		if names.repeats(variable.Name) {
			c.duplicate(p.child("name"), variable.Name, "set each variable once")
		}
		c.text(p.child("value"), variable.Value)
		if variable.ValueFrom != nil {
			c.atMostOne(p, choice{"value", variable.Value != ""}, choice{"valueFrom", true})
			c.envSource(p.child("valueFrom"), variable.ValueFrom)
		}
	}
}

func (c *checker) unreservedEnv(p *place, name string) {
	if isDownwardEnv(name) || strings.HasPrefix(name, reservedEnvPrefix) {
		c.invalid(p, name, "POD_NAME, POD_NAMESPACE, POD_IP and PODWRIGHT_* are reserved, as Podwright sets them: remove or rename it")
	}
}

func (c *checker) envSource(p *place, from *corev1.EnvVarSource) {
	c.exactlyOne(p, choice{"fieldRef", from.FieldRef != nil}, choice{"resourceFieldRef", from.ResourceFieldRef != nil},
		choice{"configMapKeyRef", from.ConfigMapKeyRef != nil}, choice{"secretKeyRef", from.SecretKeyRef != nil},
		choice{"fileKeyRef", from.FileKeyRef != nil})
	if ref := from.FieldRef; ref != nil {
		oneOf(c, p.child("fieldRef").child("apiVersion"), ref.APIVersion, "v1")
		if !isMetadataEntry(ref.FieldPath) {
			needOneOf(c, p.child("fieldRef").child("fieldPath"), ref.FieldPath,
				"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels['key']", "metadata.annotations['key']",
				"spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
		}
	}
	if ref := from.ResourceFieldRef; ref != nil && !strings.HasPrefix(ref.Resource, "limits.") && !strings.HasPrefix(ref.Resource, "requests.") {
		c.invalid(p.child("resourceFieldRef").child("resource"), ref.Resource, "name a request or a limit, such as limits.memory")
	}
	if ref := from.ConfigMapKeyRef; ref != nil {
		c.need(p.child("configMapKeyRef").child("name"), ref.Name, objectName)
		c.need(p.child("configMapKeyRef").child("key"), ref.Key, fileName)
	}
	if ref := from.SecretKeyRef; ref != nil {
		c.need(p.child("secretKeyRef").child("name"), ref.Name, objectName)
		c.need(p.child("secretKeyRef").child("key"), ref.Key, fileName)
	}
}

// isMetadataEntry matches metadata.labels['key'] and metadata.annotations['key'].
func isMetadataEntry(fieldPath string) bool {
	entries, rest, _ := strings.Cut(fieldPath, "['")
	key, closed := strings.CutSuffix(rest, "']")
	return closed && (entries == "metadata.labels" && isLabelKey(key) || entries == "metadata.annotations" && isLabelKey(strings.ToLower(key)))
}

func (c *checker) envFrom(list *place, sources []corev1.EnvFromSource) {
	for i := range sources {
		from, p := &sources[i], list.index(i)
		c.allow(p.child("prefix"), from.Prefix, envName)
		c.exactlyOne(p, choice{"configMapRef", from.ConfigMapRef != nil}, choice{"secretRef", from.SecretRef != nil})
		if from.ConfigMapRef != nil {
			c.need(p.child("configMapRef").child("name"), from.ConfigMapRef.Name, objectName)
		}
		if from.SecretRef != nil {
			c.need(p.child("secretRef").child("name"), from.SecretRef.Name, objectName)
		}
	}
}
