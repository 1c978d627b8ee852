package model

import (
	"encoding/json"

	networkingv1 "k8s.io/api/networking/v1"
)

// +kubebuilder:validation:Type=object
// +kubebuilder:pruning:PreserveUnknownFields

// Object is a Kubernetes object of any kind.
type Object struct {
	// JSON is the whole object, without a namespace or an owner.
	JSON []byte `json:"-"`
}

// MarshalJSON returns the object itself.
func (o Object) MarshalJSON() ([]byte, error) { return json.RawMessage(o.JSON).MarshalJSON() }

// UnmarshalJSON keeps a copy of the text.
func (o *Object) UnmarshalJSON(text []byte) error {
	return (*json.RawMessage)(&o.JSON).UnmarshalJSON(text)
}

// Connection is what an application needs to log in. It becomes the ConfigMap <cluster>-<name>-connection.
// The driver's Operator adds a Secret of that name, which has the password too.
type Connection struct {
	// Name is up to 20 lower-case letters and digits.
	Name string `json:"name"`
	// Values are the entries of both objects.
	Values map[string]string `json:"values,omitempty"`
	// URLs are more entries of both. In the Secret, each has the password after its user.
	URLs map[string]string `json:"urls,omitempty"`
	// Password says where the password is.
	Password SecretKey `json:"password"`
	// PasswordKey is the Secret's entry for it.
	PasswordKey string `json:"passwordKey"`
	// RefusedPasswords is a regular expression for the passwords that the members do not take. The Secret keeps the last good one.
	RefusedPasswords string `json:"refusedPasswords,omitempty"`
}

// Issuer names the cert-manager issuer of a certificate.
type Issuer struct {
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`

	// Name is the issuer's name.
	Name string `json:"name"`

	// +kubebuilder:validation:MaxLength=63

	// Kind defaults to Issuer, which is one in the cluster's namespace.
	Kind string `json:"kind,omitempty"`

	// +kubebuilder:validation:MaxLength=253

	// Group defaults to cert-manager.io.
	Group string `json:"group,omitempty"`

	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253

	// DNSNames go in the certificate beside the cluster's own, for instance that of a load balancer.
	DNSNames []string `json:"dnsNames,omitempty"`
}

// NetworkPolicy says who may connect to the cluster's Pods, beside those Pods themselves.
type NetworkPolicy struct {
	// +kubebuilder:validation:MaxItems=64

	// Clients reach the ports that the clients' Services publish.
	Clients []networkingv1.NetworkPolicyPeer `json:"clients,omitempty"`

	// +kubebuilder:validation:MaxItems=64

	// Monitors reach the members' ports whose names start with metrics.
	Monitors []networkingv1.NetworkPolicyPeer `json:"monitors,omitempty"`
}
