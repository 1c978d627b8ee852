// +kubebuilder:object:generate=true

// Package model holds the serialisable description of a database cluster, its defaults and its validation.
//
// A [Cluster] has three authors. The tenant writes the [Spec], the operator's author supplies the
// [Engine], and whoever runs the Kubernetes cluster knows the [Environment]. Spec and [State] can be
// embedded in any custom resource. Defaults exist only in Go, and a zero field always means the default.
package model

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Cluster is everything that Podwright needs to know to generate a database cluster's objects.
type Cluster struct {
	// Name is any valid object name.
	Name string `json:"name"`
	// Namespace defaults to "default". It is part of the members' DNS names.
	Namespace string `json:"namespace,omitempty"`
	// Owner, if set, becomes the owner reference of every object except PVCs.
	Owner *metav1.OwnerReference `json:"owner,omitempty"`
	// Names keeps the names and labels of a cluster that exists already.
	Names Names `json:"names,omitempty,omitzero"`
	// Engine says how to run the database.
	Engine Engine `json:"engine"`
	// Environment holds facts about the Kubernetes cluster.
	Environment Environment `json:"environment,omitempty,omitzero"`
	// Spec is what the tenant asks for.
	Spec Spec `json:"spec"`
}

// +kubebuilder:validation:XValidation:rule="(has(self.labelDomain) && size(self.labelDomain) > 0 ? self.labelDomain : 'podwright.dev') == (has(oldSelf.labelDomain) && size(oldSelf.labelDomain) > 0 ? oldSelf.labelDomain : 'podwright.dev')",message="labelDomain cannot change"

// Environment holds facts about the Kubernetes cluster.
type Environment struct {
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// DNSDomain defaults to cluster.local.
	DNSDomain string `json:"dnsDomain,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// LabelDomain is the prefix of Podwright's label and annotation keys. It defaults to podwright.dev.
	LabelDomain string `json:"labelDomain,omitempty"`
	// OpenShift leaves the user, group and fsGroup for the platform to assign.
	OpenShift bool `json:"openShift,omitempty"`
	// EndpointsAPI says which objects hold hand-written addresses. It defaults to EndpointSlices.
	EndpointsAPI EndpointsAPI `json:"endpointsAPI,omitempty"`
	// NoInPlaceResize replaces a Pod when its CPU or memory changes, without first trying to resize it.
	NoInPlaceResize bool `json:"noInPlaceResize,omitempty"`
	// WatchNodes switches the primary over when its node is cordoned or tainted for removal, and holds its
	// eviction until then. The operator needs the right to read Nodes.
	WatchNodes bool `json:"watchNodes,omitempty"`
	// Encrypt gives the members a certificate even without spec.tls, if their engine can use one and still admit clients without TLS.
	// driver.Operator sets it for each new cluster. It must not change while a member runs.
	Encrypt bool `json:"encrypt,omitempty"`
	// Tenant, even if it is empty, says that the spec is not trusted. Without it, the spec's author
	// can do whatever the caller can.
	Tenant *Tenant `json:"tenant,omitempty"`
}

// +kubebuilder:validation:Enum="";EndpointSlices;Endpoints;Both

// EndpointsAPI names the kinds that hold a selectorless Service's addresses.
type EndpointsAPI string

// The choices of EndpointsAPI.
const (
	EndpointSlices   EndpointsAPI = "EndpointSlices"
	LegacyEndpoints  EndpointsAPI = "Endpoints"
	BothEndpointAPIs EndpointsAPI = "Both"
)
