package postgres

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// seenNames finds the names that a list repeats.
type seenNames map[string]bool

// checkName refuses a name that PostgreSQL would not take as it is, or that seen has. Seen may be nil.
func (b *builder) checkName(path *field.Path, name string, seen seenNames, taken ...string) {
	switch fieldErr := identifierError(name, taken...); {
	case name == "":
		b.fieldErrs = append(b.fieldErrs, field.Required(path, "give a name"))
	case fieldErr != "":
		b.refuse(path, name, fieldErr)
	case seen[name]:
		b.refuse(path, name, "list each name once")
	case seen != nil:
		seen[name] = true
	}
}

// checkRoleUse refuses an owner or a group that cannot be one. It may be a role that was made by hand.
func (b *builder) checkRoleUse(path *field.Path, name string) {
	if b.checkName(path, name, nil, "public", "none"); slices.ContainsFunc(b.options.Roles, func(r Role) bool { return r.Drop && r.Name == name }) {
		b.refuse(path, name, "this role is marked to be dropped: name another")
	}
}

func (b *builder) validateRoles() {
	seen := seenNames{}
	for i := range b.options.Roles {
		role, path := &b.options.Roles[i], optionsPath.Child("roles").Index(i)
		if b.checkName(path.Child("name"), role.Name, seen, superuser, replicator, monitor, "public", "none"); strings.HasPrefix(role.Name, "pg_") {
			b.refuse(path.Child("name"), role.Name, "PostgreSQL reserves role names that start with pg_: choose another")
		}
		if role.Name == b.options.Owner && (role.Password != nil || role.Drop) {
			b.fieldErrs = append(b.fieldErrs, field.Forbidden(path, "the owner always exists, and has the cluster's owner-password: remove password and drop"))
		}
		if hasAnother := role.Password != nil || role.Name == b.options.Owner; role.GeneratePassword && hasAnother {
			b.fieldErrs = append(b.fieldErrs, field.Forbidden(path.Child("generatePassword"), "this role has its password from another Secret: remove it"))
		}
		if key := role.Password; key != nil && len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
			b.refuse(path.Child("password", "name"), key.Name, "use the name of a Secret")
		} else if key != nil && len(validation.IsConfigMapKey(key.Key)) > 0 {
			b.refuse(path.Child("password", "key"), key.Key, "use the name of a key in that Secret")
		}
		for j, group := range role.InRoles {
			if b.checkRoleUse(path.Child("inRoles").Index(j), group); group == role.Name {
				b.refuse(path.Child("inRoles").Index(j), group, "a role cannot be a member of itself: remove it")
			}
		}
		for j, attribute := range role.Attributes {
			if known := []Attribute{CreateDB, CreateRole, Replication, BypassRLS, Superuser}; !slices.Contains(known, attribute) {
				b.fieldErrs = append(b.fieldErrs, field.NotSupported(path.Child("attributes").Index(j), attribute, known))
			}
		}
		if limit := role.ConnectionLimit; limit != nil && *limit < 0 {
			b.refuse(path.Child("connectionLimit"), *limit, "use 0 or more, or remove it")
		}
	}
}

func (b *builder) validateDatabases() {
	seen := seenNames{}
	for i := range b.options.Databases {
		database, path := &b.options.Databases[i], optionsPath.Child("databases").Index(i)
		b.checkName(path.Child("name"), database.Name, seen, "postgres", "template0", "template1")
		if database.Drop {
			if database.Name == b.options.Database {
				b.refuse(path.Child("drop"), true, "the application's database is made again whenever it is missing: set engine.postgres.database to another first")
			}
			continue
		}
		if database.Owner != "" {
			b.checkRoleUse(path.Child("owner"), database.Owner)
		}
		schemas, extensions := seenNames{}, seenNames{}
		for j, schema := range database.Schemas {
			at := path.Child("schemas").Index(j)
			if b.checkName(at.Child("name"), schema.Name, schemas, "information_schema"); strings.HasPrefix(schema.Name, "pg_") {
				b.refuse(at.Child("name"), schema.Name, "PostgreSQL reserves schema names that start with pg_: choose another")
			}
			if schema.Owner != "" && !schema.Drop {
				b.checkRoleUse(at.Child("owner"), schema.Owner)
			}
		}
		for j, name := range database.Extensions {
			b.checkName(path.Child("extensions").Index(j), name, extensions)
		}
		for j, name := range database.DropExtensions {
			b.checkName(path.Child("dropExtensions").Index(j), name, extensions)
		}
	}
}
