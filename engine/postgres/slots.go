package postgres

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/naming"
)

// +kubebuilder:object:generate=true

// Slot is a logical replication slot that follows the primary. One that leaves the list stays where the primary is.
type Slot struct {
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9_]+$`

	// Name is up to 63 lower-case letters, digits and underscores. A slot of that name that exists already is kept as it is.
	Name string `json:"name"`

	// +kubebuilder:validation:MaxLength=63

	// Database defaults to the application's.
	Database string `json:"database,omitempty"`

	// +kubebuilder:validation:MaxLength=63

	// Plugin is an output plugin that the image has. It defaults to pgoutput.
	Plugin string `json:"plugin,omitempty"`
}

var (
	slotName   = regexp.MustCompile(`^[a-z0-9_]{1,63}$`)
	pluginName = regexp.MustCompile(`^\w[-.\w]{0,62}$`)
)

// patroniSlot is a slot in Patroni's configuration.
type patroniSlot struct {
	Type     string `json:"type"`
	Database string `json:"database"`
	Plugin   string `json:"plugin"`
}

func (b *builder) addSlots() {
	seen := seenNames{}
	for i, slot := range b.options.Slots {
		path := optionsPath.Child("slots").Index(i)
		_, isMembers := naming.MemberOf(b.cluster.Name, strings.ReplaceAll(slot.Name, "_", "-"))
		switch {
		case !slotName.MatchString(slot.Name) || seen[slot.Name]:
			b.refuse(path.Child("name"), slot.Name, "give each slot its own name, of up to 63 lower-case letters, digits and underscores")
		case isMembers:
			b.refuse(path.Child("name"), slot.Name, "this is the name of a member's own slot: choose another")
		}
		seen[slot.Name] = true
		if slot.Database != "" {
			b.checkName(path.Child("database"), slot.Database, nil, "template0", "template1")
		}
		if slices.ContainsFunc(b.options.Databases, func(d Database) bool { return d.Drop && d.Name == slot.Database }) {
			b.refuse(path.Child("database"), slot.Database, "this database is marked to be dropped: remove the mark, or the slot")
		}
		if slot.Plugin != "" && !pluginName.MatchString(slot.Plugin) {
			b.refuse(path.Child("plugin"), slot.Plugin, "use the name of an output plugin, such as pgoutput or wal2json")
		}
	}
	if len(b.options.Slots) > 0 {
		b.defaults["wal_level"] = "logical"
	}
}

func allowsLogicalSlots(settings map[string]string) bool {
	return strings.EqualFold(settings["wal_level"], "logical")
}

// reportSlots has the members warn of every logical slot that is at risk, wherever there can be one.
func (b *builder) reportSlots(settings map[string]string) {
	if allowsLogicalSlots(settings) {
		b.engine.Reports = append(b.engine.Reports, "SlotsKept")
	}
}

// patroniSlots is empty, and not nil, wherever there can be a logical slot. A configuration that was stored without
// the key then differs, so a Job replaces it at once with one under which Patroni drops no slot.
func (b *builder) patroniSlots(settings map[string]string) map[string]patroniSlot {
	if !allowsLogicalSlots(settings) {
		return nil
	}
	slots := map[string]patroniSlot{}
	for _, slot := range b.options.Slots {
		slots[slot.Name] = patroniSlot{Type: "logical", Database: cmp.Or(slot.Database, b.options.Database), Plugin: cmp.Or(slot.Plugin, "pgoutput")}
	}
	return slots
}
