package guards

// guard is one condition that keeps a plan from losing data, or a database from stopping.
type guard struct {
	// rule is its row in docs/data-safety.md.
	rule string
	// To take it out, the one place in file that reads is is made to read without.
	file, is, without string
	// test must then fail. It is in internal/sim unless a package stands before it.
	test string
}

const (
	custody    = "internal/planner/world/custody.go"
	record     = "internal/planner/world/record.go"
	stopAll    = "internal/planner/world/stop.go"
	start      = "internal/planner/rollout/start.go"
	replace    = "internal/planner/rollout/replace.go"
	spare      = "internal/planner/rollout/spare.go"
	restoring  = "internal/planner/restoring/"
	cloning    = "internal/planner/cloning/"
	policy     = "internal/planner/world/policy.go"
	membership = "internal/planner/membership/"
	adoption   = "internal/planner/adoption/"
	changeover = "internal/planner/changeover/"
	teardown   = "internal/planner/upkeep/teardown.go"
)

var guards = []guard{
	// Who leads
	{"Of two ready primaries, neither counts", custody, "m != first && test(m)", "false", ". TestNextTakesNeitherOfTwoReadyPrimaries"},
	{"An unready Pod's label does not count against the primary", custody, "m.Ready() && w.labelled(m)", "w.Leads(m)", "TestCases/a label on a dead node does not hide"},
	{"The highest term starts first", custody, "(last == nil || m.Term > last.Term)", "last == nil", "TestCases/a name that was left standing"},
	{"A former primary never passes for the last one", custody, "last.Standing != Leading || last.Term", "last.Term", "TestCases/a former primary does not lead"},
	{"Nor does a member with no record, other than member 0", custody, " || last.Term == 0 && last.Number != 0", "", ". TestNextTakesNoMemberWithoutARecord"},
	{"Another member leads unasked only if it was in step", custody, "w.Current(m) && m.Standing == InStep", "w.Current(m)", "TestCases/a scaled-away claim does not lead"},
	{"A name that was not set during an outage gives nothing up", custody, "m.NameSpent && ", "false && ", "TestCases/a name that was left standing"},
	{"A stopped cluster is no outage", record, "serving || w.tracked &&", "serving || false &&", "TestCases/a name that is set in hibernation"},
	{"Nor is one that is falling asleep", record, "(w.C.Spec.Hibernate || ", "(", "TestCases/a name that is set as the cluster falls asleep"},
	{"A name from before a member was cloned gives nothing up", cloning + "claims.go", "NameSpent(c.C", "NameSpent(false && c.C", "TestCases/a name from before a member was cloned"},
	{"No empty database starts once any claim has followed a primary", custody, "m.HoldsData() || m.Standing != Leading", "m.HoldsData()", "TestCases/empty claims that have followed"},
	{"No empty database starts beside kept data", custody, "case !w.Founded():", "case !w.Founded() || w.Members[0].Data == None:", ". TestNextStartsNothingEmptyBesideKeptData"},
	{"A member that is behind starts only beside a ready one", start, "r.Current(m) && !m.IsBehind()", "r.Current(m)", ". TestNextStartsNoStaleMemberBesideOne"},
	{"And beside a primary only if that is still as it was seen", start, "r.Roster == nil && m.IsBehind()", "false", "TestCases/a stale view of a stopped primary"},
	{"The last primary starts even if it is scaled away", start, "m == first && r.primary == nil:", "m == first && m.Wanted && r.primary == nil:", "TestCases/a last primary that is scaled away"},
	{"An engine that compares data gets every member that may have taken over", start, "r.C.Engine.ComparesData &&", "false &&", "TestCases/members compare their data"},
	{"Those members are told to wait for each other", start, "build.Contest(pod)", "", "TestCases/members compare their data"},
	{"No member starts on half-filled or lost claims, or beside a Job", start, ", !r.startable(m):", ":", ". TestNextStartsNoMemberOnUnfitClaims"},
	{"No member starts on half a set of claims", "internal/planner/world/marking.go", "filled && gap", "false && gap", "TestCases/half a set of claims"},
	{"The first primary keeps the role, though no claim records it yet", "internal/planner/rollout/roles.go", "if !w.Founded() {", "if false {", "TestCases/a primary is named before the first one is recorded"},
	{"A primary that serves hands over to no member that is down", "internal/planner/rollout/roles.go", "last == w.Primary() && !named.Ready()", "false", "TestCases/a newly named primary is down for its claims to be replaced"},
	{"A named primary gets the role only once it has caught up", "internal/planner/rollout/roles.go", "case behind, ", "case ", "TestCases/a newly named primary that is behind"},
	{"Even if the last primary's data is lost meanwhile", "internal/planner/rollout/roles.go", "case lost && behind", "case false && behind", "TestCases/a named primary that never caught up"},
	{"No empty database starts on bound claims where the spec names a source", restoring + "bootstrap.go", "if ran && !r.Founded()", "if false && !r.Founded()", "TestCases/bound claims start no empty database"},
	{"A copy never passes for the last primary", cloning + "claims.go", " || c.LastPrimary() == nil && !m.IsBehind()", "", ". TestAClonedMemberDoesNotPassForTheLastPrimary"},

	// What is recorded
	{"A member that the primary runs without is recorded as behind", record, `without it", Behind`, `without it", m.Standing`, "TestCases/a refused Pod keeps nothing"},
	{"A refused Pod does not keep that from being written", "internal/planner/world/plan.go", ".Optional = true", ".Optional = false", "TestCases/a refused Pod keeps nothing"},
	{"A takeover is recorded from its label alone", record, "if primary == nil && w.C.Engine", "if false && w.C.Engine", "TestCases/a primary that is never seen ready"},
	{"A label that a former primary has kept is no takeover", record, `from it", Deposed`, `from it", Behind`, "TestCases/a label on a dead node is no sign"},
	{"Data from before a restore is recorded as behind", record, `restore or upgrade", Behind`, `restore or upgrade"`, "TestCases/old data does not start"},
	{"When all stop, the primary goes last", stopAll, "goesLast(m) && othersLeft, ", "", ". TestNextTearsDownOnlyWhatIsOurs"},
	{"The members that it has outlasted are recorded as behind", stopAll, "(alone || ", "(alone && false || ", "TestCases/a primary that fails a probe as it stops"},
	{"A Pod or a Job starts only if the claims are as they were seen", "internal/planner/world/confirm.go", `claim.ResourceVersion != ""`, "false", "TestCases/a stale view starts no member"},

	// What is overwritten
	{"Data is replaced only while another member serves as the recorded primary", custody, "return primary != nil && primary != m &&", "return primary == nil || primary != m &&", "TestCases/a replica is emptied only once"},
	{"A restore fills another member than the one with the newest data", restoring + "inplace.go", "m := r.target()", "m := cmp.Or(r.halfRestored(), r.Leader(), r.target())", "TestCases/an abandoned restore loses no row"},
	{"A named primary stops before the replicas that must get its last writes", restoring + "inplace.go", "target.Pod != nil && target ==", "false && target ==", "TestCases/a named primary hands"},
	{"A restore begins only once every member has stopped", restoring + "inplace.go", "r.StopAll(reason) && quiet", "(r.StopAll(reason) || true) && quiet", "TestCases/a restore touches nothing"},
	{"A claim is marked as filling only once its Job's files are there", restoring + "fill.go", "!r.FilesCurrent && !reservedFor", "false && !reservedFor", "./internal/planner/restoring TestNothingIsMarkedWhileTheFilesAreMissing"},
	{"A restore stops nobody before its check has passed", restoring + "inplace.go", "!r.checked(m, request) || ", "", "TestRestore/a failed check stops nobody"},
	{"Nor for a replica on which no Job can start", restoring + "inplace.go", " && r.unfit(other)", " && false", "TestCases/a restore stops nobody for"},
	{"Nor for any such member, if it fills them all", restoring + "inplace.go", "r.fillsAll() && other.Wanted", "false", "TestCases/a restore of every member stops nobody"},
	{"A restore counts only once its Job has completed", restoring + "inplace.go", `m.Name); phase == world.JobComplete`, `m.Name); phase != world.JobFailed`, "TestCases/a scaled-away claim does not lead"},
	{"An ID that the data descends from does not run again", restoring + "restoring.go", " && !r.seenToEnd() && !r.Some(overtaken)", " && (r.asked != r.state.ID || unfinished(r.state.Phase) || r.Some(overtaken) && false)", "TestCases/a restore runs once"},
	{"Nor does one that failed or was abandoned", restoring + "restoring.go", "r.asked > r.Closed &&", "r.asked > 0 &&", "TestRestore/abandoning a failed restore"},
	{"Nor does one that a new cluster finds in its spec", restoring + "restoring.go", "r.Closed = r.asked", "", "TestCases/a new cluster never runs"},
	{"A cluster that has lived is not taken for a new one", restoring + "restoring.go", "(!lived || r.seenToEnd())", "(lived || true)", "TestCases/a restore that is asked for as the last claim"},
	{"A failed restore is not followed by an empty database", restoring + "outcome.go", "(half != nil || !r.HasData())", "half != nil", "TestCases/a failed restore whose claim"},
	{"A member with data from before a restore never starts", restoring + "rejoin.go", "return !r.Descends(m) ||", "return", "TestRestore/each ID restores once"},
	{"A bootstrap fills no cluster that has had data", restoring + "bootstrap.go", "!other.Fills(world.ForBootstrap) && (ran ||", "false && (ran ||", "TestCases/a bootstrap beside data"},
	{"Nor one whose claims a member may have used unseen", restoring + "bootstrap.go", "(ran || ", "(ran && false || ", "TestCases/a bootstrap is ignored once founders"},
	{"The agent's objects are dropped only when the data is gone", restoring + "bootstrap.go", "if r.Founded() || ", "if ", "./internal/planner/restoring TestTheAgentForgetsOnlyDataThatIsGone"},
	{"A backup of earlier data does not count for new data", "internal/planner/backup/step.go", "w.Origin.String()", `""`, "TestCases/new data is not taken"},

	// What is deleted
	{"A scale-in deletes claims only if `whenScaled` is `Delete`", "internal/planner/rollout/claims.go", "r.C.Spec.Claims.WhenScaled == model.Delete &&", `r.C.Spec.Claims.WhenScaled != model.Retention("") &&`, "TestLife/valkey/scaling in keeps claims"},
	{"And only beside healthy members", "internal/planner/rollout/claims.go", "r.Server().Wanted && r.allReady()", "true", ". TestNextDeletesAScaledAwayClaimOnly"},
	{"A teardown deletes claims only if `whenDeleted` is `Delete`", teardown, "WhenDeleted != model.Delete", `WhenDeleted == model.Retention("")`, "TestLife/valkey/a cluster made again"},
	{"And only those of a member whose claims are all its own", teardown, "!m.Foreign", "true", ". TestNextTearsDownOnlyWhatIsOurs"},
	{"It deletes the agent's objects only once no member runs", teardown, "!w.StopAll(reason) ||", "!w.StopAll(reason) && false ||", ". TestNextTearsDownOnlyWhatIsOurs"},
	{"And only if they have the cluster's label", "internal/planner/world/world.go", "if w.Labelled(obj) {", "if true {", ". TestNextTearsDownOnlyWhatIsOurs"},
	{"A kept claim is replaced only if `keptClaims` is `Replace`", cloning + "kept.go", "KeptClaims == model.ReplaceClaims", `KeptClaims != ""`, "TestLife/valkey/scaling in keeps claims"},
	{"And only once there is a primary to copy", cloning + "kept.go", "case c.source == nil || !c.Replaceable(m):", "case false:", "TestCases/a kept claim stays"},
	{"And never if it is the last primary's", cloning + "kept.go", " && !c.precious(m)", "", "TestCases/a kept claim with the newest data"},
	{"A member's claims are replaced only if `whenChanged` is `Delete`", "internal/planner/world/misfit.go", "w.C.Spec.Claims.WhenChanged == model.Delete", `w.C.Spec.Claims.WhenChanged != model.Retention("-")`, "TestCases/claims of another class stay"},
	{"And only beside the recorded primary", custody, "return w.Replaceable(m) && (unused", "return (unused", "TestCases/a former primary keeps its claims"},
	{"And only while every other member is ready", custody, "!w.Some(missed))", "!w.Some(missed) || true)", "TestCases/an evicted member keeps its claims"},
	{"And only once its Pod is gone", cloning + "move.go", " || m.Pod != nil", "", ". TestNextDeletesAClaimToMoveIt"},
	{"And only once for one class and size", "internal/planner/world/misfit.go", " || live.Annotations[w.C.Keys.MadeFor] == shapeOf(desired)", "", ". TestNextReplacesNoClaimTwice"},
	{"A snapshot is deleted only if it is the cluster's own", cloning + "snapshot.go", "case s == nil || !c.Ours(s):", "case s == nil:", ". TestSomeoneElsesSnapshot"},
	{"And only once the claims made from it are bound", cloning + "snapshot.go", "case c.Some(c.AwaitsSnapshot):", "case false:", "TestClone/snapshot/a cluster grows"},
	{"The leader Service, which holds the agent's lock, is never made again", "internal/planner/upkeep/services.go", "case live.Name == naming.Scope(u.w.C.Name):", "case false:", ". TestNextWaitsForTheLeaderServicesAddress"},

	// What is stopped
	{"A ready member stops only while all others are ready", replace, "!r.available || !r.allReady()", "!r.available", "TestLife/valkey/a rollout survives"},
	{"A stale view stops no second member", replace, "pending != nil && pending.Member != next.Number", "pending != nil && false", ". TestNextStopsNoSecondMemberOnAStaleView"},
	{"The primary hands over before it stops", replace, "case handOver:", "case false:", "TestLife/valkey/a rollout replaces each member"},
	{"A Pod is deleted only as it was seen", replace, "action.Ref.ResourceVersion = c.Pod.ResourceVersion", "", "TestCases/a member that has become the primary"},
	{"A member that has worked is spared until the new version has", spare, "r.proven(c.Member) || trial == nil", "true", "TestCases/a stuck rollout spares a replica"},
	{"That holds from when the first member is stopped for it", spare, "return m.Wanted && !m.Held", "return false && !m.Held", "TestCases/members are spared while"},
	{"A primary that fails a probe is not stopped without a switchover", spare, "if !broken && c.LastDigest()", "if false && c.LastDigest()", "TestCases/a primary that fails a probe is not left"},
	{"`holdPrimary` spares a primary that is not ready", spare, "r.C.Spec.Rollout.HoldPrimary &&", "false &&", ". TestNextHoldsAPrimaryThatIsNotReady"},
	{"An evicted member returns as the Pod that last worked", start, "pod := r.recalled(m)", "var pod *corev1.Pod", "TestCases/a member that is lost during"},
	{"Its Pod is made before any other request", start, "; atOnce {", "; atOnce && false {", "TestCases/no refused request"},
	{"A paused rollout keeps the files that members start with", "internal/planner/rollout/rollout.go", "if !w.C.Spec.Rollout.Paused {", "if true {", "TestCases/a paused rollout keeps"},
	{"What must not change is refused", "internal/planner/refusal/refusal.go", "if len(c.notes) == 0 {", "if true {", ". TestNextRefusesWhatMustNotChange"},
	{"The data volumes are part of that", "internal/planner/refusal/refusal.go", "if names == nil {", "if true {", "TestCases/an added data volume"},

	// Adoption
	{"No empty database starts in place of one to adopt", adoption + "adoption.go", "return !w.Founded() &&", "return false &&", ". TestAdoptionRefusesWhatDoesNotFit"},
	{"No member starts while anything else can use the claims", adoption + "adoption.go", "case !a.oldIsGone():", "case false:", ". TestAdoptionWaitsForWhateverUsesAClaim"},
	{"Nor on an inspection from when something could", adoption + "inspect.go", "FormatBool(len(users) > 0)", "FormatBool(false)", ". TestAdoptionGoesStepByStep"},
	{"Nor if another member has newer data", adoption + "inspect.go", "other.rank >= first.rank", "false", "TestCases/an adoption notices a failover"},
	{"Nor while a named claim is missing", adoption + "fit.go", "fit && a.namedClaimsExist()", "fit", ". TestAdoptionLeavesNoOldMemberOut"},
	{"Every replica of an old StatefulSet is inspected", adoption + "fit.go", " && a.oldClaimsAreNamed()", "", ". TestAdoptionLeavesNoOldMemberOut"},
	{"The old workload is asked to go only once it owns no claim", adoption + "adoption.go", "case !a.disown():", "case false:", "TestCases/an adopted cluster grows"},
	{"A member is never moved to another claim", "internal/planner/refusal/refusal.go", "c.claimNames(invalid)", "", ". TestNextMovesNoMemberToAnotherClaim"},

	// Upgrades and standbys
	{"The cluster keeps its old image until an upgrade is recorded", changeover + "upgrade.go", "p.C.Spec.Image = from\n\tcase", "_ = from\n\tcase", "TestCases/a member that is evicted before an upgrade"},
	{"Nobody stops before the rehearsal or the check has passed", changeover + "changeover.go", "+why)\n\t}\n\treturn phase == world.JobComplete", "+why)\n\t}\n\treturn phase != world.JobRunning", "TestCases/an upgrade that fails its rehearsal"},
	{"The only copy of the data is not upgraded unasked", changeover + "upgrade.go", "p.onlyCopy() && ", "false && ", "TestCases/the only copy is not upgraded"},
	{"An upgrade counts only once its Job has completed", changeover + "changeover.go", ".ID))\n\t}\n\treturn phase == world.JobComplete", ".ID))\n\t\treturn false\n\t}\n\treturn true", "TestCases/a failed upgrade brings"},
	{"Data from before an upgrade never starts", custody, " && m.UpgradeID >= w.Upgraded", "", "TestCases/an upgrade keeps every row"},
	{"An ID without a new image is used up", changeover + "upgrade.go", "spent = max(spent, asked)", "_ = asked", "TestCases/an ID without a new image"},
	{"A cluster keeps its role until the change is recorded", changeover + "standby.go", "case p.inUse() &&", "case false &&", "TestCases/a standby is not promoted while"},
	{"A standby takes no backup", "internal/planner/backup/step.go", "if w.C.Standby != nil {", "if false {", "TestCases/a standby is filled"},

	// Peers and groups
	{"Only a member with the claims that it was admitted with starts", policy, "(m.Seat == Founder || m.Seat == Joined) && m.Data != Filling", "m.Data != Filling", "TestCases/a peer that has lost its claims"},
	{"No founder starts before every claim has the roster", "internal/planner/rollout/peers.go", " || m.Data == world.Empty && !r.RosterKnown()", "", "TestCases/a founder starts only once"},
	{"A member of which nothing is left is still made to leave", "internal/planner/world/roster.go", "members.get(w.C, number)", "_ = number", "TestCases/a peer of which nothing is left"},
	{"A member is struck off only once its task has completed", membership + "task.go", "return phase == world.JobComplete", "return true", "TestCases/a peer keeps its Pod and claims"},
	{"A ready member leaves only while all others are ready", membership + "leave.go", "case m.Ready() && r.Some(", "case false && r.Some(", "TestCases/a peer stays while another is down"},
	{"A quorum with no leave task does not shrink", membership + "leave.go", "case r.fixed():", "case false:", "TestCases/a quorum with no leave task"},
	{"A member joins only if the majority can do without it", membership + "join.go", "ready >= r.Needed(size+1)", "true", "TestCases/no peer joins a bare majority"},
	{"A member that has left does not return with its old data", restoring + "rejoin.go", "m.Wanted && r.Left(m) &&", "false &&", "TestCases/a peer that has left returns"},
	{"A rollout stops no ready member that the majority needs", replace, "!handOver && !r.Spare(next.Member)", "false", "TestCases/a quorum of two is not rolled"},
	{"Nor one that waits for its majority", spare, "!broken && !r.Spare(c.Member)", "false", "TestCases/a peer that waits for its majority"},
	{"A restore of every member releases none before all are filled", restoring + "everymember.go", "return m.Wanted && !r.staged(m, request.ID)", "return false", "TestCases/restored peers need not join"},
	{"A member with `neverPrimary` is no heir in a switchover", policy, "!m.Deferred && w.Electable(m)", "!m.Deferred", "TestCases/a switchover passes over"},
	{"It is not restored on", restoring + "inplace.go", "m.LostClaim() == nil && r.Electable(m)", "m.LostClaim() == nil", "TestCases/a restore passes over"},
	{"It does not start first for being in step", custody, " && w.Electable(m) }", " }", "TestCases/a member that never leads does not start first"},
	{"It may lead for as long as it has the newest data", "internal/planner/rollout/peers.go", "w.Primary() == nil && m == w.LastPrimary()", "false", "TestCases/a last primary that must never be one"},
}
