package plan

// These are the reasons of notes that can make a plan [Blocked]. docs/blocked.md has the remedy for each.
// Some also occur in notes of another status, so match on [Note.Status] too.
const (
	ReasonInvalid           = "Invalid"           // The spec fails validation.
	ReasonChangeRefused     = "ChangeRefused"     // The spec changes something that is fixed for a cluster that exists.
	ReasonWindowUnknown     = "WindowUnknown"     // A change is due, and the caller's time cannot show whether spec.rollout.window is open.
	ReasonRolloutPaused     = "RolloutPaused"     // A change is due, and spec.rollout.paused holds it.
	ReasonPrimaryHeld       = "PrimaryHeld"       // The primary is next, and spec.rollout.holdPrimary holds it.
	ReasonPrimaryHasNoData  = "PrimaryHasNoData"  // The member that spec.primary names has no current data.
	ReasonPrimaryScaledAway = "PrimaryScaledAway" // A scale-in would remove the primary, which cannot hand over.
	ReasonPrimaryBarred     = "PrimaryBarred"     // The primary has neverPrimary, and cannot hand over.
	ReasonMajorityNeeded    = "MajorityNeeded"    // Stopping a member would cost the majority.
	ReasonMembershipFixed   = "MembershipFixed"   // The engine has no way to let a member leave.
	ReasonNoDataVolume      = "NoDataVolume"      // There is no volume to restore onto.
	ReasonRefused           = "Refused"           // The API server has refused one of the driver's requests.
	ReasonPasswordsMissing  = "PasswordsMissing"  // The cluster has data, and the Secret with its passwords is gone.
	ReasonSecretDamaged     = "SecretDamaged"     // The Secret with the cluster's certificate authority cannot be read.

	ReasonNewestDataLost   = "NewestDataLost"   // Every member that is left may lack acknowledged writes.
	ReasonNoUsableData     = "NoUsableData"     // No member has a whole set of current data.
	ReasonQuorumLost       = "QuorumLost"       // Too few peers have their data to form a majority.
	ReasonIncompleteClaims = "IncompleteClaims" // A member's data PVCs are not the set that the spec lists.
	ReasonClaimLost        = "ClaimLost"        // A PVC has lost its volume.
	ReasonHalfFilledClaims = "HalfFilledClaims" // A restore or a bootstrap has left a member's PVCs half written.
	ReasonOutdatedData     = "OutdatedData"     // A member's data is from before the last restore or upgrade.
	ReasonUnusableClaims   = "UnusableClaims"   // A StatefulSet cannot grow onto the PVCs that a new member has.
	ReasonClaimsInUse      = "ClaimsInUse"      // PVCs are to be replaced, and the cluster cannot do without them.
	ReasonVolumeNearlyFull = "VolumeNearlyFull" // A volume is nearly full. It blocks unless the volume is growing, or its file system is shared.
	ReasonExpansionFailed  = "ExpansionFailed"  // The storage driver has given up on growing a volume.

	ReasonMemberCannotStart      = "MemberCannotStart"      // The kubelet or the scheduler cannot start a member's Pod.
	ReasonJobCannotStart         = "JobCannotStart"         // The kubelet or the scheduler cannot start a Job's Pod.
	ReasonNodeLost               = "NodeLost"               // A member has been without a working node for minutes.
	ReasonJobSuspended           = "JobSuspended"           // Someone has suspended a Job.
	ReasonImageRefused           = "ImageRefused"           // A new image has failed its trial.
	ReasonSwitchoverFailed       = "SwitchoverFailed"       // The primary did not hand over.
	ReasonReconfigureFailed      = "ReconfigureFailed"      // Changed settings were not applied.
	ReasonDiscardFailed          = "DiscardFailed"          // A member could not empty its outdated data.
	ReasonJoinFailed             = "JoinFailed"             // The engine's task join or started has failed.
	ReasonLeaveFailed            = "LeaveFailed"            // The engine's leave task has failed.
	ReasonForeignObject          = "ForeignObject"          // Someone else's object has one of the cluster's names.
	ReasonLeaderServiceImmutable = "LeaderServiceImmutable" // The leader Service would have to be made again.

	ReasonBackupFailed          = "BackupFailed"          // The first backup, or one on request, has failed.
	ReasonScheduledBackupFailed = "ScheduledBackupFailed" // The latest scheduled backup has failed.
	ReasonVerificationFailed    = "VerificationFailed"    // The latest backup could not be restored and queried.
	ReasonArchiveNotEmpty       = "ArchiveNotEmpty"       // A new cluster's archive holds an earlier database, and the spec does not resume it.
	ReasonBootstrapFailed       = "BootstrapFailed"       // The first member could not be filled.
	ReasonSnapshotMissing       = "SnapshotMissing"       // A VolumeSnapshot that spec.bootstrap names does not exist.
	ReasonSnapshotFailed        = "SnapshotFailed"        // A VolumeSnapshot reports an error.
	ReasonClaimsMayHoldData     = "ClaimsMayHoldData"     // PVCs that are to be filled may hold a database.
	ReasonRestoreFailed         = "RestoreFailed"         // A restore, or its check, has failed.
	ReasonCheckNeedsPrimary     = "CheckNeedsPrimary"     // A restore cannot be checked while the cluster is down.
	ReasonRestoreTargetUnfit    = "RestoreTargetUnfit"    // No Pod can start on the PVCs that a restore would fill.
	ReasonCloneFailed           = "CloneFailed"           // A new member could not be given its data.
	ReasonCloneMethodUnusable   = "CloneMethodUnusable"   // The method in spec.scaleOut does not work here.
	ReasonRaisedTooEarly        = "RaisedTooEarly"        // A StatefulSet has grown before the new PVCs were filled.

	ReasonUpgradeRefused           = "UpgradeRefused"           // An upgrade cannot begin, or has failed its rehearsal.
	ReasonUpgradeFailed            = "UpgradeFailed"            // An upgrade has failed, and the cluster runs on its old image.
	ReasonPromotionRefused         = "PromotionRefused"         // A standby cannot become the primary cluster safely.
	ReasonDemotionRefused          = "DemotionRefused"          // The cluster cannot become a standby safely.
	ReasonAdoptionRefused          = "AdoptionRefused"          // The spec does not describe the objects that are to be adopted.
	ReasonInspectionFailed         = "InspectionFailed"         // A PVC that is to be adopted does not hold the expected data.
	ReasonNotTheLastPrimary        = "NotTheLastPrimary"        // Another member may have newer data than spec.adopt.primary.
	ReasonOldWorkloadDeletesClaims = "OldWorkloadDeletesClaims" // Removing the old StatefulSet would delete its PVCs.
	ReasonOldWorkloadRuns          = "OldWorkloadRuns"          // Something else can still run on the cluster's PVCs.
	ReasonAdoptionHeld             = "AdoptionHeld"             // An adoption waits for spec.hibernate to be turned off.

	ReasonNotOwned       = "NotOwned"       // Someone else's object has the name of one of a component's.
	ReasonObjectFailed   = "ObjectFailed"   // One of a component's objects has failed.
	ReasonImmutableField = "ImmutableField" // A component changes a field that Kubernetes does not let change.
	ReasonEmptyRender    = "EmptyRender"    // An enabled component has no objects.
	ReasonIncompleteSet  = "IncompleteSet"  // Part of a set of a component's objects is missing.
	ReasonPrecheckFailed = "PrecheckFailed" // One of a component's prechecks has failed.
)
