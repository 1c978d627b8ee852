package postgres

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// +kubebuilder:object:generate=true

// Role is a role that the primary keeps as it is declared. One that leaves the list stays as it is.
type Role struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63

	// Name is up to 63 bytes of any text on one line.
	Name string `json:"name"`
	// Password names the key of a Secret, which the role's password follows. Without one, the password is left alone, unless it is generated.
	Password *model.SecretKey `json:"password,omitempty"`
	// GeneratePassword keeps the password in the Secret <cluster>.<name>-password, which the driver or podwright secrets makes.
	// A role that a connection names gets that Secret without asking, but then a password that it had before is not replaced.
	GeneratePassword bool `json:"generatePassword,omitempty"`
	// Login defaults to true for the owner and for a role with a password.
	Login *bool `json:"login,omitempty"`

	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=63

	// InRoles lists the roles that it is a member of, such as pg_read_all_data. Other memberships
	// are revoked, except those with the admin option.
	InRoles []string `json:"inRoles,omitempty"`

	// +kubebuilder:validation:MaxItems=5

	// Attributes lists what it may do beyond that.
	Attributes []Attribute `json:"attributes,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// ConnectionLimit bounds its sessions on each member. By default there is no bound.
	ConnectionLimit *int32 `json:"connectionLimit,omitempty"`
	// Drop drops the role once, which fails while it owns anything.
	Drop bool `json:"drop,omitempty"`
}

// +kubebuilder:validation:Enum=createdb;createrole;replication;bypassrls;superuser

// Attribute is one of PostgreSQL's attributes of a role.
type Attribute string

// The choices of Attribute.
const (
	CreateDB    Attribute = "createdb"
	CreateRole  Attribute = "createrole"
	Replication Attribute = "replication"
	BypassRLS   Attribute = "bypassrls"
	Superuser   Attribute = "superuser"
)

// +kubebuilder:object:generate=true

// Database is a database that the primary keeps as it is declared. What leaves a list stays as it is.
type Database struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63

	// Name is up to 63 bytes of any text on one line.
	Name string `json:"name"`

	// +kubebuilder:validation:MaxLength=63

	// Owner defaults, for a database that is created, to the owner of the application's. One that exists keeps its owner.
	Owner string `json:"owner,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// Schemas are created if they are missing.
	Schemas []Schema `json:"schemas,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=63

	// Extensions are created if they are missing, with those that they need. None is ever updated.
	Extensions []string `json:"extensions,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=63

	// DropExtensions are each dropped once, which fails while anything uses them.
	DropExtensions []string `json:"dropExtensions,omitempty"`
	// Drop drops the database with all its data as soon as nobody is connected to it. It counts once, and so spares one that comes back.
	Drop bool `json:"drop,omitempty"`
}

// +kubebuilder:object:generate=true

// Schema is a schema of a declared database.
type Schema struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63

	// Name is up to 63 bytes of any text on one line.
	Name string `json:"name"`

	// +kubebuilder:validation:MaxLength=63

	// Owner defaults, for a schema that is created, to the declared owner of the database. One that exists keeps its owner.
	Owner string `json:"owner,omitempty"`
	// Drop drops the schema once, which fails unless it is empty.
	Drop bool `json:"drop,omitempty"`
}

// +kubebuilder:object:generate=true

// InitDB shapes a new cluster's first start. It has no effect later, nor on data from elsewhere.
type InitDB struct {
	// +kubebuilder:validation:MaxLength=63

	// Encoding defaults to UTF8.
	Encoding string `json:"encoding,omitempty"`

	// +kubebuilder:validation:MaxLength=63

	// Locale is one that the image has. It defaults to C.UTF-8, or to C with another encoding.
	Locale string `json:"locale,omitempty"`

	// +kubebuilder:validation:MaxLength=255

	// ICULocale, such as de-DE, has ICU sort text.
	ICULocale string `json:"icuLocale,omitempty"`

	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=131072

	// SQL runs once, as the superuser in the application's database, after what is declared exists and before any
	// client can connect. Each entry is one transaction. If one fails, the member starts over with an empty database.
	SQL []string `json:"sql,omitempty"`
}

// These are among the declarations, so that a change restarts nobody.
const (
	declaredFile   = "declared.json"
	initDBFile     = "initdb.args"
	initialSQLFile = "initdb.statements"
)

// declarations is what declared.py reads. It has every default.
type declarations struct {
	Roles     []declaredRole     `json:"roles,omitempty"`
	Databases []declaredDatabase `json:"databases,omitempty"`
}

// declaredRole with KeepsPassword is not given its first generated password over another, since nobody has asked for that.
type declaredRole struct {
	Role
	KeepsPassword bool `json:"keepsPassword,omitempty"`
}

// An owner that the user did not name is for what is created. Given what exists, it would gain rights to someone else's data.
type (
	declaredDatabase struct {
		Database
		Schemas        []declaredSchema `json:"schemas,omitempty"`
		OwnerIsDefault bool             `json:"ownerIsDefault,omitempty"`
	}
	declaredSchema struct {
		Schema
		OwnerIsDefault bool `json:"ownerIsDefault,omitempty"`
	}
)

func (b *builder) logsIn(role Role) bool {
	return ptr.Deref(role.Login, role.Password != nil || b.generatesPassword(role) || role.Name == b.options.Owner)
}

func (b *builder) addDeclarations() error {
	var wanted declarations
	for i := range b.options.Roles {
		role := b.options.Roles[i].DeepCopy()
		role.Login = ptr.To(b.logsIn(*role))
		isGenerated := b.generatesPassword(*role)
		if role.Password = b.passwordKey(*role); role.Password != nil {
			b.engine.ReadSecrets = append(b.engine.ReadSecrets, *role.Password)
		}
		if isGenerated {
			b.engine.GeneratedPasswords = append(b.engine.GeneratedPasswords, *role.Password)
		}
		wanted.Roles = append(wanted.Roles, declaredRole{Role: *role, KeepsPassword: isGenerated && !role.GeneratePassword})
	}
	if b.options.Metrics != nil {
		wanted.Roles = append(wanted.Roles, declaredRole{Role: Role{Name: monitor, Login: ptr.To(true), InRoles: []string{"pg_monitor"}}})
	}
	for _, given := range b.options.Databases {
		database := declaredDatabase{Database: given, OwnerIsDefault: given.Owner == ""}
		database.Owner = cmp.Or(given.Owner, b.options.Owner)
		for _, schema := range given.Schemas {
			isDefault := schema.Owner == ""
			schema.Owner = cmp.Or(schema.Owner, database.Owner)
			database.Schemas = append(database.Schemas, declaredSchema{Schema: schema, OwnerIsDefault: isDefault})
		}
		wanted.Databases = append(wanted.Databases, database)
	}
	if len(wanted.Roles)+len(wanted.Databases) == 0 {
		return nil
	}
	text, err := json.Marshal(wanted)
	b.engine.Declarations[declaredFile] = string(text) + "\n"
	b.engine.Reports, b.engine.Drops = append(b.engine.Reports, "Declared"), wanted.drops()
	return err
}

func (d declarations) drops() []string {
	var drops []string
	for _, role := range d.Roles {
		if role.Drop {
			drops = append(drops, "role "+role.Name)
		}
	}
	for _, database := range d.Databases {
		if database.Drop {
			drops = append(drops, "database "+database.Name)
		}
		for _, schema := range database.Schemas {
			if schema.Drop {
				drops = append(drops, "schema "+schema.Name+" in "+database.Name)
			}
		}
		for _, extension := range database.DropExtensions {
			drops = append(drops, "extension "+extension+" in "+database.Name)
		}
	}
	return drops
}

func (b *builder) addInitDB() error {
	init := b.options.InitDB
	if init == nil {
		return nil
	}
	// initdb takes the last of a repeated flag.
	var args strings.Builder
	flag := func(name, value string) {
		if value != "" {
			args.WriteString("--" + name + "=" + value + "\n")
		}
	}
	if flag("encoding", init.Encoding); !slices.Contains([]string{"", "UTF8", "UTF-8"}, strings.ToUpper(init.Encoding)) {
		flag("locale", "C")
	}
	if flag("locale", init.Locale); init.ICULocale != "" {
		flag("locale-provider", "icu")
		flag("icu-locale", init.ICULocale)
	}
	b.engine.Declarations[initDBFile] = args.String()
	if len(init.SQL) == 0 {
		return nil
	}
	text, err := json.Marshal(init.SQL)
	b.engine.Declarations[initialSQLFile] = string(text) + "\n"
	return err
}

func (b *builder) validateInitDB() {
	init, path := ptr.Deref(b.options.InitDB, InitDB{}), optionsPath.Child("initdb")
	for _, option := range [...][2]string{{"encoding", init.Encoding}, {"locale", init.Locale}, {"icuLocale", init.ICULocale}} {
		if fieldErr := lineError(option[1]); fieldErr != "" {
			b.refuse(path.Child(option[0]), option[1], fieldErr)
		}
	}
	for i, text := range init.SQL {
		if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
			b.refuse(path.Child("sql").Index(i), field.OmitValueType{}, "use UTF-8 text without NUL characters")
		}
	}
}
