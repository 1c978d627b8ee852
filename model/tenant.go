package model

import (
	"strings"

	"github.com/podwright/podwright/internal/validate"
)

// Tenant says that the spec is not trusted. Its objects may then have no right, host access, identity,
// volume or address beyond the cluster's own, except what the engine has and what is listed here.
// An entry that ends in * stands for every name that starts so.
type Tenant struct {
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// ServiceAccounts may be used in place of the cluster's own.
	ServiceAccounts []string `json:"serviceAccounts,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// PriorityClasses may be asked for.
	PriorityClasses []string `json:"priorityClasses,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// RuntimeClasses may be asked for.
	RuntimeClasses []string `json:"runtimeClasses,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// Claims may be mounted beside the cluster's own, for instance as a repository.
	Claims []string `json:"claims,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// Snapshots may fill a PVC, as in a bootstrap.
	Snapshots []string `json:"snapshots,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// NFSServers may be mounted from.
	NFSServers []string `json:"nfsServers,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// CSIDrivers may provide a Pod's inline volumes.
	CSIDrivers []string `json:"csiDrivers,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// Keys are label and annotation keys that may be set although a platform grants something for
	// them, such as eks.amazonaws.com/role-arn.
	Keys []string `json:"keys,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// Taints may be tolerated although they guard the control plane. Only * allows a toleration of every taint.
	Taints []string `json:"taints,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// Secrets, if there are any, are the only ones that Pods may use beside <cluster>-credentials and the certificate that Podwright makes.
	// By default they may use every Secret in the namespace. A name that ends in -authority, or another cluster's <cluster>-members-tls, must always be listed in full.
	Secrets []string `json:"secrets,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// Issuers may sign the certificate although they are not in the namespace.
	Issuers []string `json:"issuers,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// DNSNames may stand in the certificate beside the cluster's own.
	DNSNames []string `json:"dnsNames,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=512

	// Clients are the other namespaces, and the ranges of addresses, that the NetworkPolicy may admit.
	Clients []string `json:"clients,omitempty"`
}

var allowedName = validate.Format{
	Matches: func(s string) bool {
		return validate.OneLine.Matches(s) && !strings.ContainsAny(strings.TrimSuffix(s, "*"), "* ")
	},
	Remedy: "use a name, or the start of one and then *",
}

func (c *checker) tenant(p *validate.Path, t *Tenant) {
	if t == nil {
		return
	}
	for _, list := range [...]struct {
		field string
		names []string
	}{
		{"serviceAccounts", t.ServiceAccounts}, {"priorityClasses", t.PriorityClasses}, {"runtimeClasses", t.RuntimeClasses},
		{"claims", t.Claims}, {"snapshots", t.Snapshots}, {"nfsServers", t.NFSServers}, {"csiDrivers", t.CSIDrivers},
		{"keys", t.Keys}, {"taints", t.Taints}, {"secrets", t.Secrets},
		{"issuers", t.Issuers}, {"dnsNames", t.DNSNames}, {"clients", t.Clients},
	} {
		for i, name := range list.names {
			c.Need(p.Child(list.field).Index(i), name, allowedName)
		}
	}
}
