// Package format declares the cluster file, for the loader and for the generator of its schema.
package format

import (
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/model"
)

// What a cluster file calls itself.
const (
	APIVersion = "podwright.dev/v1"
	Kind       = "Cluster"
)

// Cluster describes one database cluster.
type Cluster struct {
	// APIVersion is podwright.dev/v1.
	APIVersion string `json:"apiVersion,omitempty"`
	// Kind is Cluster.
	Kind string `json:"kind,omitempty"`
	// Metadata names the cluster.
	Metadata Metadata `json:"metadata"`
	// Names keeps the names and labels of a cluster that exists already.
	Names model.Names `json:"names,omitzero"`
	// Engine says which database to run. Exactly one field is set.
	Engine Engine `json:"engine"`
	// Environment holds facts about the Kubernetes cluster.
	Environment model.Environment `json:"environment,omitzero"`
	// Spec is what the tenant asks for.
	Spec model.Spec `json:"spec"`

	Status decode.Ignored `json:"status,omitzero"`
}

// Metadata names a cluster. The other fields of an object's metadata are accepted and ignored.
type Metadata struct {
	// Name is any valid object name.
	Name string `json:"name"`
	// Namespace defaults to "default". It is part of the members' DNS names.
	Namespace string `json:"namespace,omitempty"`

	// Tools put their own labels and annotations here, such as kubectl's copy of the whole file, so
	// handing them on would make the objects depend on how the file was saved.

	Labels                     decode.Ignored `json:"labels,omitzero"`
	Annotations                decode.Ignored `json:"annotations,omitzero"`
	CreationTimestamp          decode.Ignored `json:"creationTimestamp,omitzero"`
	DeletionGracePeriodSeconds decode.Ignored `json:"deletionGracePeriodSeconds,omitzero"`
	DeletionTimestamp          decode.Ignored `json:"deletionTimestamp,omitzero"`
	Finalizers                 decode.Ignored `json:"finalizers,omitzero"`
	GenerateName               decode.Ignored `json:"generateName,omitzero"`
	Generation                 decode.Ignored `json:"generation,omitzero"`
	ManagedFields              decode.Ignored `json:"managedFields,omitzero"`
	OwnerReferences            decode.Ignored `json:"ownerReferences,omitzero"`
	ResourceVersion            decode.Ignored `json:"resourceVersion,omitzero"`
	SelfLink                   decode.Ignored `json:"selfLink,omitzero"`
	UID                        decode.Ignored `json:"uid,omitzero"`
}

// Engine says which database to run. Exactly one field is set.
type Engine struct {
	// Postgres runs PostgreSQL under Patroni.
	Postgres *postgres.Options `json:"postgres,omitempty"`
	// Valkey runs Valkey or Redis under Sentinel.
	Valkey *valkey.Options `json:"valkey,omitempty"`
	// Custom is an engine written out in full.
	Custom *model.Engine `json:"custom,omitempty"`
	// File is the path of a file that holds what custom would, relative to the cluster file. Many clusters can share it.
	File string `json:"file,omitempty"`
}
