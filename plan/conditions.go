package plan

// These are the types of the conditions that the planner reports beside a cluster's plan.
const (
	// ConditionDataInitialized says whether a member holds the cluster's data.
	ConditionDataInitialized = "DataInitialized"
	// ConditionRestored says whether the data comes from the latest restore.
	ConditionRestored = "Restored"
	// ConditionUpgraded says whether every member has the data of spec.upgrade.
	ConditionUpgraded = "Upgraded"
	// ConditionCloned says whether every new member has its data.
	ConditionCloned = "Cloned"
	// ConditionBackedUp says whether the repository holds a backup of the current data.
	ConditionBackedUp = "BackedUp"
	// ConditionBackupVerified says whether the latest verification could restore and query a backup.
	ConditionBackupVerified = "BackupVerified"
	// ConditionDiskSpace says whether every volume that the members measure has room left.
	ConditionDiskSpace = "DiskSpace"
)

// These are the types of the conditions that the presets' members report. Each is false while something is wrong.
const (
	// ConditionSecretsApplied says whether the members run with what their Secrets hold now.
	ConditionSecretsApplied = "SecretsApplied"
	// ConditionReplicating says whether every replica follows the primary.
	ConditionReplicating = "Replicating"
	// ConditionArchiving says whether the primary's log reaches the backup repository.
	ConditionArchiving = "Archiving"
	// ConditionDeclared says whether the declared roles and databases are as the spec has them.
	ConditionDeclared = "Declared"
	// ConditionFollowing says whether a standby keeps up with the other cluster.
	ConditionFollowing = "Following"
)
