package postgres

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// +kubebuilder:object:generate=true

// Connection asks for the details with which an application logs in, as the ConfigMap <cluster>-<name>-connection.
type Connection struct {
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+$`

	// Name is up to 20 lower-case letters and digits.
	Name string `json:"name"`

	// +kubebuilder:validation:MaxLength=63

	// Role is the owner, which is the default, or a declared role. One that names no password gets a generated one.
	Role string `json:"role,omitempty"`

	// +kubebuilder:validation:MaxLength=63

	// Database defaults to the application's.
	Database string `json:"database,omitempty"`
	// Replicas leads to the replicas in place of the primary.
	Replicas bool `json:"replicas,omitempty"`
	// Direct goes past the pool, if there is one.
	Direct bool `json:"direct,omitempty"`
}

// storedHash matches what passwords.py refuses, since PostgreSQL would take it for a hash.
const storedHash = `^(md5[0-9a-f]{32}$|SCRAM-SHA-256\$)`

var connectionName = regexp.MustCompile(`^[a-z0-9]{1,20}$`)

func (b *builder) addConnections() {
	seen := seenNames{}
	for i, connection := range b.options.Connections {
		path := optionsPath.Child("connections").Index(i)
		if !connectionName.MatchString(connection.Name) || seen[connection.Name] {
			b.refuse(path.Child("name"), connection.Name, "give each connection its own name, of up to 20 lower-case letters and digits")
		}
		seen[connection.Name] = true
		role, database := cmp.Or(connection.Role, b.options.Owner), cmp.Or(connection.Database, b.options.Database)
		if connection.Database != "" {
			b.checkName(path.Child("database"), database, nil)
		}
		if slices.ContainsFunc(b.options.Databases, func(d Database) bool { return d.Drop && d.Name == connection.Database }) {
			b.refuse(path.Child("database"), database, "this database is marked to be dropped: remove the mark, or the connection")
		}
		if connection.Replicas {
			b.needReplica(path.Child("replicas"))
		}
		host, port, mode := b.hostFor(connection, role, database), strconv.Itoa(int(b.options.Port)), "prefer"
		if b.requiresTLS() || b.alwaysTLS() {
			mode = "require"
		}
		address := url.URL{
			Scheme: "postgresql", User: url.User(role), Host: net.JoinHostPort(host, port),
			Path: "/" + database, RawPath: "/" + url.PathEscape(database), RawQuery: "sslmode=" + mode,
		}
		b.engine.Connections = append(b.engine.Connections, model.Connection{
			Name:     connection.Name,
			Values:   map[string]string{"PGHOST": host, "PGPORT": port, "PGUSER": role, "PGDATABASE": database, "PGSSLMODE": mode},
			URLs:     map[string]string{"DATABASE_URL": address.String()},
			Password: b.passwordOf(path.Child("role"), role), PasswordKey: "PGPASSWORD", RefusedPasswords: storedHash,
		})
	}
}

func (b *builder) passwordOf(path *field.Path, role string) model.SecretKey {
	if slices.ContainsFunc(b.options.Roles, func(r Role) bool { return r.Name == role && !ptr.Deref(r.Login, true) }) {
		b.refuse(path, role, "this role has login: false, so name another")
	}
	if role == b.options.Owner {
		return b.cluster.Credential("owner-password")
	}
	i := slices.IndexFunc(b.options.Roles, func(r Role) bool { return r.Name == role && b.passwordKey(r) != nil })
	if i < 0 {
		b.refuse(path, role, "name the owner, or one of engine.postgres.roles")
		return model.SecretKey{}
	}
	return *b.passwordKey(b.options.Roles[i])
}

func (b *builder) hostFor(connection Connection, role, database string) string {
	pooler, service := b.options.Pooler, b.cluster.PrimaryService()
	superuser := slices.ContainsFunc(b.options.Roles, func(r Role) bool { return r.Name == role && slices.Contains(r.Attributes, Superuser) })
	// PgBouncer keeps this name for its console.
	admitted := !superuser && role != "pgbouncer" && database != "pgbouncer"
	switch {
	case pooler != nil && !connection.Direct && admitted && (pooler.Replicas || !connection.Replicas):
		service = poolName(b.cluster.Name, connection.Replicas)
	case connection.Replicas:
		service = b.cluster.ReplicaService()
	}
	return naming.ServiceHost(service, b.cluster.Namespace, b.cluster.Environment.DNSDomain)
}
