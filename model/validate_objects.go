package model

import (
	"encoding/json"
	"maps"
	"math"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/validate"
)

// objects checks what identifies each object. The rest is for its builder, and for the API server.
func (c *checker) objects(list *validate.Path, objects []Object) {
	for i, object := range objects {
		p, head := list.Index(i), metav1.PartialObjectMetadata{}
		if err := json.Unmarshal(object.JSON, &head); err != nil {
			c.Invalid(p, field.OmitValueType{}, "write a Kubernetes object: "+err.Error())
			continue
		}
		c.Need(p.Child("apiVersion"), head.APIVersion, validate.GroupVersion)
		c.Need(p.Child("kind"), head.Kind, validate.KindName)
		c.Need(p.Child("metadata").Child("name"), head.Name, validate.ObjectName)
		c.metadata(p.Child("metadata"), Metadata{head.Labels, head.Annotations}, 0, byEngine)
		if head.Namespace != "" || len(head.OwnerReferences) > 0 {
			c.Forbidden(p.Child("metadata"), "the object gets the cluster's namespace and owner: remove its own")
		}
		if !kind.Of(head.APIVersion, head.Kind).Listable() {
			c.Invalid(p.Child("kind"), head.Kind, "a cluster cannot look after more objects of this kind: use a component")
		}
	}
}

func (c *checker) placements(p *validate.Path, placements map[string]Placement) {
	for _, name := range slices.Sorted(maps.Keys(placements)) {
		at, placement := p.Key(name), placements[name]
		c.Scheduling(at, placement.NodeSelector, placement.Affinity, placement.Tolerations, placement.TopologySpreadConstraints)
		c.Allow(at.Child("priorityClassName"), placement.PriorityClassName, validate.ObjectName)
	}
}

func (c *checker) generatedPasswords(list *validate.Path, engine *Engine) {
	for i, key := range engine.GeneratedPasswords {
		if !slices.Contains(engine.ReadSecrets, key) {
			c.Invalid(list.Index(i), key.Name, "list this key in readSecrets too")
		}
	}
}

func (c *checker) repositoryServer(p *validate.Path, engine *Engine) {
	server := engine.RepositoryServer
	if server == nil {
		return
	}
	for _, k := range []*kind.Kind{kind.Deployment, kind.Service} {
		if !slices.ContainsFunc(engine.Objects, func(object Object) bool {
			var head metav1.PartialObjectMetadata
			return json.Unmarshal(object.JSON, &head) == nil && head.TypeMeta == k.Type() && head.Name == server.Name
		}) {
			c.Invalid(p.Child("name"), server.Name, "list a "+k.Name+" of this name in the engine's objects")
		}
	}
	if server.Port < 1 || server.Port > math.MaxUint16 {
		c.Invalid(p.Child("port"), server.Port, "use a port from 1 to 65535")
	}
	if !slices.ContainsFunc(engine.Credentials, func(credential Credential) bool { return credential.Key == server.Credential }) {
		c.Invalid(p.Child("credential"), server.Credential, "name the key of one of the engine's credentials")
	}
}

func (c *checker) connections(list *validate.Path, connections []Connection) {
	var names validate.NameSet
	for i := range connections {
		connection, p := &connections[i], list.Index(i)
		c.Need(p.Child("name"), connection.Name, word)
		if names.Repeats(connection.Name) {
			c.Duplicate(p.Child("name"), connection.Name, "give each connection its own name")
		}
		c.secretKey(p.Child("password"), &connection.Password)
		c.Need(p.Child("passwordKey"), connection.PasswordKey, validate.FileName)
		count := len(c.Errs)
		for key, value := range connection.Values {
			c.Need(p.Child("values").Key(key), key, validate.FileName)
			c.Text(p.Child("values").Key(key), value)
		}
		for key, value := range connection.URLs {
			c.Need(p.Child("urls").Key(key), key, validate.FileName)
			c.Need(p.Child("urls").Key(key), value, validate.LoginURL)
		}
		c.SortFrom(count)
	}
}

func (c *checker) issuer(p *validate.Path, issuer *Issuer) {
	if issuer == nil {
		return
	}
	c.Need(p.Child("name"), issuer.Name, validate.ObjectName)
	c.Allow(p.Child("kind"), issuer.Kind, validate.KindName)
	c.Allow(p.Child("group"), issuer.Group, validate.DomainName)
	for i, name := range issuer.DNSNames {
		c.Need(p.Child("dnsNames").Index(i), name, validate.CertifiedName)
	}
}

func (c *checker) networkPolicy(p *validate.Path, policy *NetworkPolicy) {
	if policy != nil {
		c.NetworkPeers(p.Child("clients"), policy.Clients)
		c.NetworkPeers(p.Child("monitors"), policy.Monitors)
	}
}
