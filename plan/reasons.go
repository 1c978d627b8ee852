package plan

// These are the reasons of notes that say what a plan waits for. In a hibernating cluster, some are mere remarks.
// A false condition that the engine reports also becomes such a note, with the reason that the engine gives.
const (
	ReasonStartingFirstMember = "StartingFirstMember" // The other members wait for the one with the newest data.
	ReasonMemberNotReady      = "MemberNotReady"      // A member's Pod does not pass its probes.
	ReasonMemberStopping      = "MemberStopping"      // A member's Pod is terminating.
	ReasonMemberNotRecorded   = "MemberNotRecorded"   // A member cannot return while the spec is refused.
	ReasonNoPrimary           = "NoPrimary"           // No single ready member has the primary's label.
	ReasonNoQuorum            = "NoQuorum"            // Fewer than a majority of the peers are ready.
	ReasonNoLeaderAddress     = "NoLeaderAddress"     // The leader Service has no cluster IP yet.
	ReasonPrimaryBehind       = "PrimaryBehind"       // The member that spec.primary names has yet to catch up.
	ReasonWindowClosed        = "WindowClosed"        // A change is due, and waits for spec.rollout.window to open.
	ReasonRolloutWaiting      = "RolloutWaiting"      // A Pod is out of date, and cannot be replaced yet.
	ReasonTrialWaiting        = "TrialWaiting"        // A new image is tried once the cluster is available.
	ReasonResizing            = "Resizing"            // The kubelet has yet to resize a Pod.
	ReasonReadingNodes        = "ReadingNodes"        // The next plan reads the members' Nodes.
	ReasonReadingWorkloads    = "ReadingWorkloads"    // The next plan reads whatever else may use adopted PVCs.
	ReasonNodeDraining        = "NodeDraining"        // The primary's node is being drained.
	ReasonJoinWaiting         = "JoinWaiting"         // A peer cannot join yet.
	ReasonLeaveWaiting        = "LeaveWaiting"        // A peer cannot leave yet.
	ReasonStaleView           = "StaleView"           // The observed objects contradict each other.

	ReasonJobRunning         = "JobRunning"         // A Job is at work.
	ReasonJobHasNoPod        = "JobHasNoPod"        // The API server may be refusing a Job's Pod.
	ReasonJobStopping        = "JobStopping"        // A Job is being deleted.
	ReasonWaitingForFiles    = "WaitingForFiles"    // The ConfigMap has yet to be written.
	ReasonObjectDeleting     = "ObjectDeleting"     // An object is being deleted.
	ReasonDeploymentNotReady = "DeploymentNotReady" // One of the engine's Deployments is not ready.

	ReasonDeletingClaims    = "DeletingClaims"    // A PVC is being deleted.
	ReasonReplacingClaims   = "ReplacingClaims"   // PVCs are replaced one member at a time.
	ReasonClaimNotBound     = "ClaimNotBound"     // A PVC has no volume yet.
	ReasonVolumeNotMeasured = "VolumeNotMeasured" // A volume has a maxSize, and a ready member has not said how full it is.
	ReasonClaimGrowing      = "ClaimGrowing"      // A volume is being expanded.
	ReasonClaimNeedsRestart = "ClaimNeedsRestart" // A volume may grow only when it is mounted again.

	ReasonBackupWaiting       = "BackupWaiting"       // A backup is due, and cannot start yet.
	ReasonRestoreWaiting      = "RestoreWaiting"      // A restore waits for someone else's object to go.
	ReasonDiscardWaiting      = "DiscardWaiting"      // A member keeps its old data until the data that replaces it is known to serve.
	ReasonSnapshotNotReady    = "SnapshotNotReady"    // A VolumeSnapshot is not ready to use yet.
	ReasonCloneWaiting        = "CloneWaiting"        // New members have nothing to copy yet.
	ReasonCloning             = "Cloning"             // A new member is being given its data.
	ReasonRaiseReplicas       = "RaiseReplicas"       // The StatefulSet can grow now.
	ReasonChangeWaiting       = "ChangeWaiting"       // An upgrade or a change of role cannot begin yet.
	ReasonOldWorkloadStopping = "OldWorkloadStopping" // The workload that is being adopted from is stopping.

	ReasonWaitingForCRD   = "WaitingForCRD"   // A CustomResourceDefinition is not established yet.
	ReasonNotReady        = "NotReady"        // One of a component's objects is not ready.
	ReasonTerminating     = "Terminating"     // One of a component's objects is being deleted.
	ReasonPrecheckWaiting = "PrecheckWaiting" // One of a component's prechecks has yet to pass.
)

// These are the reasons of remarks, which leave a plan [Settled].
const (
	ReasonHibernating         = "Hibernating"         // Every member is stopped, as the spec asks.
	ReasonNoEffect            = "NoEffect"            // A setting does nothing.
	ReasonSettingsConflict    = "SettingsConflict"    // Two settings cannot work together.
	ReasonOverlayUnmatched    = "OverlayUnmatched"    // An overlay matches none of the cluster's objects.
	ReasonKindNotServed       = "KindNotServed"       // The API server does not know an object's kind.
	ReasonRestartNeeded       = "RestartNeeded"       // A Pod lacks something that only a restart adds.
	ReasonUnknownDigest       = "UnknownDigest"       // A Pod's hash annotation is of an unknown version.
	ReasonUnreadableFacts     = "UnreadableFacts"     // What a member says of itself cannot be read.
	ReasonWritesLost          = "WritesLost"          // A new primary lacks, or may lack, writes that the former one had.
	ReasonRecordRefused       = "RecordRefused"       // The Pod that a member's PVCs record is not allowed.
	ReasonStorageClassDiffers = "StorageClassDiffers" // Existing PVCs keep another class than the spec's.
	ReasonClaimCannotShrink   = "ClaimCannotShrink"   // Existing PVCs stay larger than the spec asks.
	ReasonCloneMethod         = "CloneMethod"         // New members get their data by the method in the message.
	ReasonBootstrapIgnored    = "BootstrapIgnored"    // The cluster has data, so spec.bootstrap does nothing.
	ReasonRestoreIDUsed       = "RestoreIDUsed"       // The ID in spec.restore is used up.
	ReasonInspectionPutOff    = "InspectionPutOff"    // A PVC is inspected once the old Pod is gone.
	ReasonTakeOverUsed        = "TakeOverUsed"        // The cluster has taken over, so what is left of spec.standby asks for nothing.
	ReasonAdoptionOver        = "AdoptionOver"        // The cluster has its own data, so spec.adopt does nothing.

	ReasonPruneSkipped  = "PruneSkipped"  // An object that a component no longer has is kept.
	ReasonUnusedOverlay = "UnusedOverlay" // An overlay matches none of a component's objects.
)

// These are the reasons of remarks that only a rehearsal makes, on what it cannot foresee.
const (
	ReasonMajorVersion   = "MajorVersion"   // The new image may be unable to run the data.
	ReasonRolloutResumed = "RolloutResumed" // Changes that a pause or a hold has kept back may restart members now.
	ReasonFewerBackups   = "FewerBackups"   // Backups are no longer taken, or fewer of them are kept.
)

// These are the reasons that only the driver module gives, in conditions and in events.
const (
	ReasonWriting          = "Writing"          // The plan has actions, and nothing to wait for.
	ReasonRetrying         = "Retrying"         // An object changed while the plan ran.
	ReasonError            = "Error"            // A request has failed, and is tried again.
	ReasonWaitingForSecret = "WaitingForSecret" // A Secret that the cluster needs does not exist.
	ReasonNewPasswords     = "NewPasswords"     // New passwords replace those that the data came with.
	ReasonNotEncrypted     = "NotEncrypted"     // A new cluster starts without TLS, since the operator has no right on Secrets.
	ReasonOverruled        = "Overruled"        // Admission keeps changing an object back.
)
