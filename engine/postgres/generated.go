package postgres

import (
	"slices"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// passwordKey returns where a declared role's password is, or nil if Podwright leaves that alone.
func (b *builder) passwordKey(role Role) *model.SecretKey {
	switch {
	case role.Drop:
		// Its Secret may be gone already.
		return nil
	case b.generatesPassword(role):
		// No other name of a cluster's has a dot.
		return &model.SecretKey{Name: naming.Base(b.cluster.Name) + "." + naming.Base(role.Name) + "-password", Key: "password"}
	}
	return role.Password
}

// generatesPassword does not go by login alone: such a role may have a password that was set by hand, or need none.
func (b *builder) generatesPassword(role Role) bool {
	isConnected := slices.ContainsFunc(b.options.Connections, func(connection Connection) bool { return connection.Role == role.Name })
	return role.Password == nil && !role.Drop && role.Name != b.options.Owner && (role.GeneratePassword || isConnected)
}
