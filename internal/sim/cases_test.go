package sim_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/plan"
)

// A case is a list of steps that once broke a rule, or that shows one. Each is held to the simulator's
// invariants and to its checks here, and its transcript is pinned by TestTranscripts. To add a failed
// walk, paste the line that it printed.
type plannerCase struct {
	name, steps string
	want        plan.Status
	check       func(*sim.Sim) error
	// excused counts the losses that the steps make unavoidable.
	excused sim.Excused
}

const (
	scaledInAndAbandoned = "postgres/2: settle; members 1; settle; tick 5; fail restore; restore; settle; abandon; settle"
	stuckRollout         = "postgres/3: settle; image bad; settle"
	mistypedBootstrap    = "postgres/2: bootstrap old; image bad; settle"
	// In this one shop-1 has the newest data, and shop-0 was the primary before it.
	movedAndAsleep = "settle; failover 1; settle; hibernate; settle"
)

var cases = slices.Concat(custodyCases, memberCases, adoptionCases, moveCases, evidenceCases, requestCases, engineCases, disasterCases, unattendedCases)

var custodyCases = []plannerCase{
	{name: "PVCs are replaced one member at a time", steps: "postgres+wal/3: settle; migrate slow; settle",
		check: all(inClass("slow", "shop-0", "shop-1", "shop-2"), hasEveryRow("shop-0"), hasEveryRow("shop-1"), hasEveryRow("shop-2"))},
	{name: "PVCs of another class stay unless their replacement is asked for", steps: "valkey/2: settle; migrate slow; stay; settle",
		check: all(inClass("", "shop-0", "shop-1"), says("StorageClassDiffers", "whenChanged"))},
	{name: "a smaller PVC is not made from a snapshot", steps: "postgres+csi/2: settle; migrate 5Gi; until CloneMethod",
		want: plan.Progressing, check: says("CloneMethod", "is larger than new PVCs")},
	{name: "an evicted member keeps its PVCs while another is down", steps: "valkey/3: settle; stall 1; evict 1; tick 3; migrate slow; evict 2; tick 3; settle",
		want: plan.Progressing, check: inClass("", "shop-0", "shop-2")},
	{name: "a former primary keeps its PVCs until its successor is recorded", steps: "valkey/3: settle; evict 0; tick 6; migrate slow; turn",
		want: plan.Progressing, check: require("shop-0 to start again on them", func(s *sim.Sim) bool { return s.Pod("shop-0") != nil })},
	{name: "no PVC is replaced while another member is down", steps: "valkey/3: settle; stall 1; evict 1; tick 3; migrate slow; settle",
		want: plan.Progressing, check: inClass("", "shop-0", "shop-2")},
	{name: "a member that was stopped for new PVCs keeps its data if the primary goes", steps: "valkey/2: settle; migrate slow; until delete Pod; wipe 0; until data-shop-0 is being deleted",
		want: plan.Progressing, check: all(leads("shop-1"), inClass("", "shop-1")), excused: sim.Excused{Crash: 1}},
	{name: "an evicted member gets its new PVCs first", steps: "postgres/2: settle; migrate slow; evict 1; settle", check: all(healthy, inClass("slow", "shop-0", "shop-1"))},
	{name: "the only member keeps its PVCs", steps: "valkey/1: settle; migrate slow; settle",
		want: plan.Blocked, check: all(says("ClaimsInUse", "raise spec.members"), inClass("", "shop-0"))},
	{name: "a crash between two PVCs does not strand the member", steps: "postgres+wal/2: settle; migrate slow; until delete Pod; tick 1; turn; crash 6; settle",
		check: inClass("slow", "shop-0", "shop-1")},
	{name: "a scaled-away PVC does not lead after a failed restore", steps: scaledInAndAbandoned,
		want: plan.Blocked, check: all(says("NewestDataLost", "was on shop-0"), nobodyRuns, holdsRows("shop-1"))},
	{name: "the user gives the newer rows up by name", steps: scaledInAndAbandoned + "; mend; members 2; primary 1; settle",
		check: leads("shop-1"), excused: sim.Excused{Named: 1}},
	{name: "a restore that waits for a dead node is abandoned", check: all(healthy, leads("shop-0"), onRestore(0)),
		steps: "postgres/2: settle; die 1; restore; until MemberStopping; run 3; abandon; run 2; mend; settle"},
	{name: "a restore waits for its files before it gives data up", check: all(healthy, onRestore(0)),
		steps: "valkey/1: settle; refuse files; setting 200; restore unchecked; run 6; abandon; mend; settle"},
	{name: "a PVC from before the last restore does not lead", want: plan.Blocked, check: all(says("NewestDataLost", "shop-0"), nobodyRuns),
		steps: "valkey/3: settle; members 1; settle; restore; settle; fail restore; restore; settle; abandon; settle"},
	{name: "a second restore that fails leaves the first one's data", check: all(healthy, onRestore(1)),
		steps: "valkey/2: settle; restore; until restore 1 has finished; fail restore; restore unchecked; settle; abandon; settle"},
	{name: "an abandoned restore loses no row although the replica lags", check: all(healthy, onRestore(0)),
		steps: "valkey/2: settle; lag 1; fail restore; restore; settle; abandon; mend; settle"},
	{name: "a named primary hands its last writes over before it is restored on", want: plan.Blocked, check: all(says("PrimaryHasNoData", "shop-1"), hasEveryRow("shop-1")),
		steps: "named/2: settle; fail restore; restore; settle; abandon; settle"},
	{name: "old data does not start after a restore", want: plan.Blocked, check: all(says("NewestDataLost", "are gone"), nobodyRuns),
		steps: "valkey/2: settle; restore; until restore 1 has finished; stall 1; run 2; wipe 1; settle"},
	{name: "a label on a dead node does not hide the primary", check: all(healthy, leads("shop-1")),
		steps: "valkey/3: settle; die 0; run 3; hibernate; run 4; force 0; settle; mend; wake; settle"},
	{name: "a label on a dead node is no sign of a takeover", check: all(healthy, leads("shop-1")),
		steps: "valkey/3: settle; die 0; run 3; evict 2; tick 3; force 1; stall 1; stall 2; run 2; hibernate; run 2; force 0; settle; mend; wake; settle"},
	{name: "a primary that is never seen ready is recorded", check: all(healthy, leads("shop-1")),
		steps: "postgres/2: settle; failover 1; evict 0; tick 3; blip 1; delete; turn; force 1; settle; remake; settle"},
	{name: "a primary that fails a probe as it stops has outlasted the others", want: plan.Blocked, check: all(says("NewestDataLost", "are gone"), nobodyRuns),
		steps: "valkey/2: settle; hibernate; turn; tick 3; blip 0; turn; settle; wipe 0; wake; settle"},
	{name: "a member that lost its PVC is restored", check: all(healthy, onRestore(1)),
		steps: "postgres/1: settle; wipe 0; stall 0; run 4; restore unchecked; run 3; mend; settle"},
	{name: "a restore that is asked for as the last PVC goes runs", check: all(healthy, onRestore(1)),
		steps: "postgres/1: settle; wipe 0; tick 3; restore unchecked; settle"},
	{name: "a failed restore whose PVC is deleted starts nothing", want: plan.Blocked, check: all(says("RestoreFailed", "restore 1"), nobodyRuns),
		steps: "postgres/1: settle; fail restore; restore; settle; wipe 0; settle"},
	{name: "a new cluster never runs the restore in its spec", check: all(healthy, onRestore(0), says("RestoreIDUsed", "restore 1")),
		steps: "valkey/2: restore; settle; forget; wipe 0; settle; forget; settle"},
	{name: "a restore runs once whatever the state says", check: all(healthy, onRestore(1), histories(2)),
		steps: "valkey/2: settle; restore; settle; forget; settle; rewind; settle"},
	{name: "a stuck rollout spares a primary that fails a probe", steps: stuckRollout + "; blip 0; turn; settle",
		want: plan.Blocked, check: all(says("MemberCannotStart", "ImagePullBackOff"), did("Delete Pod", 1), leads("shop-0"))},
	{name: "a member that is lost during a stuck rollout returns as it was", steps: stuckRollout + "; evict 0; settle",
		want: plan.Blocked, check: all(did("Delete Pod", 1), runs("shop-0", "example.test/database:1"))},
	{name: "a member that has become the primary is not stopped on an old view", steps: "valkey/3: settle; failover 2; setting 200; stale 2; settle", check: healthy},
	{name: "a held primary that fails a probe is spared", steps: "postgres/3: settle; hold; image 2; settle; blip 0; turn; settle",
		want: plan.Blocked, check: all(says("PrimaryHeld", "shop-0"), runs("shop-0", "example.test/database:1"))},
	{name: "a last primary that is scaled away starts to hand over", check: healthy,
		steps: "postgres/3: settle; failover 2; settle; lag 0; lag 1; tick 2; members 2; evict 2; tick 3; until it starts first; run 2; recover"},
	{name: "a bootstrap on a mistyped image says so", steps: mistypedBootstrap, want: plan.Blocked, check: says("JobCannotStart", "ImagePullBackOff")},
	{name: "a bootstrap runs once its image is corrected", steps: mistypedBootstrap + "; image 2; settle", check: all(healthy, silentOn("BootstrapIgnored"))},
	{name: "a scheduled backup that cannot be scheduled shows and has a deadline", steps: "postgres/2: settle; stall jobs; cron; settle",
		want: plan.Progressing, check: all(says("JobCannotStart", "0/3 nodes are available"), hasDeadline("shop-schedule-1"))},
	{name: "a cluster whose PVCs are all deleted starts afresh", steps: "postgres/2: settle; wipe 0; wipe 1; settle",
		check: all(healthy, histories(2)), excused: sim.Excused{Deleted: 1}},
	{name: "a cluster whose PVCs are all deleted is bootstrapped", steps: "postgres/2: settle; bootstrap old; wipe 0; wipe 1; settle", check: all(healthy, histories(2))},
	{name: "a bootstrap beside data is ignored and says so", steps: "postgres/2: settle; hibernate; settle; bootstrap old; wake; settle",
		check: all(healthy, histories(1), says("BootstrapIgnored", "spec.restore"))},
	{name: "a bootstrap spares a database that nobody has seen", steps: "valkey/1: turn; tick 3; force 0; bootstrap old; until ClaimsMayHoldData; bootstrap; settle", check: all(healthy, histories(1))},
	{name: "new data is not taken for backed up", steps: "valkey/1: settle; wipe 0; settle", check: all(healthy, tookBackups(2)), excused: sim.Excused{Deleted: 1}},
	{name: "the repository changes during a clone", check: healthy,
		steps: "postgres/2: settle; members 3; until Job shop-seed; repository /new; settle"},
	{name: "the repository changes during a clone that must use a backup", check: all(healthy, tookCopies(2)),
		steps: "postgres/2: method Backup; settle; members 3; until create Job store/shop-2-clone; repository /new; settle"},
	{name: "no refused request keeps an evicted member away", want: plan.Progressing, check: runs("shop-1", "example.test/database:1"),
		steps: "postgres/3: settle; refuse PVCs; refuse jobs; refuse files; members 4; backup now; setting 200; evict 1; settle"},
	{name: "a refused Pod keeps nothing from being recorded", want: plan.Blocked, check: says("NewestDataLost", "are gone"),
		steps: "valkey/2: settle; refuse 1; force 1; settle; wipe 0; mend; settle"},
	{name: "a paused rollout keeps the settings from a member that restarts", steps: "postgres/3: settle; pause; setting 200; evict 1; settle",
		want: plan.Blocked, check: all(says("RolloutPaused", "settings"), did("Apply ConfigMap", 1), runs("shop-1", "example.test/database:1"))},
	{name: "a lost PVC is named", steps: "postgres/3: settle; lose 1; settle", want: plan.Blocked, check: says("ClaimLost", "data-shop-1")},
	{name: "a former primary does not lead when the last one's PVC is gone", steps: "valkey/2: " + movedAndAsleep + "; wipe 1; wake; settle",
		want: plan.Blocked, check: all(says("NewestDataLost", "are gone"), nobodyRuns)},
	{name: "a stale member waits for the last primary", steps: "valkey/2: " + movedAndAsleep + "; stall 1; wake; settle",
		want: plan.Progressing, check: all(says("StartingFirstMember", "shop-1"), has("Pod", 2))},
	{name: "a name that was left standing gives nothing up", steps: "valkey/2: primary 0; " + movedAndAsleep + "; wake; settle", check: all(healthy, leads("shop-1"))},
	{name: "a member that was in step leads when the primary's PVC is gone", steps: "valkey/2: settle; kill 0; kill 1; wipe 0; settle", check: all(healthy, leads("shop-1"))},
	{name: "members compare their data after a failover that nobody saw", check: all(healthy, leads("shop-1")),
		steps: "valkey/2: settle; failover 1; force 0; tick 3; force 1; stall 1; run 2; mend; settle"},
	{name: "empty PVCs that have followed a primary found no new database", want: plan.Blocked, check: all(says("NoUsableData", "delete"), nobodyRuns),
		steps: "valkey/2: stall 1; settle; hibernate; settle; wipe 0; mend; wake; settle"},
	{name: "half a set of PVCs never starts", steps: "postgres+wal/2: settle; tear 1; settle", want: plan.Blocked, check: all(says("IncompleteClaims", "shop-1"), did("Create Pod", 2))},
	{name: "a primary is named before the first one is recorded", steps: "mariadb/3: run 1; primary 2; settle", check: all(healthy, leads("shop-2"))},
	{name: "a newly named primary is down for its PVCs to be replaced",
		steps: "mariadb/3: settle; hibernate; settle; primary 2; migrate fast; settle; wake; settle", check: all(healthy, leads("shop-2"))},
	{name: "a newly named primary waits until it has caught up", steps: "mariadb/2: settle; stall 1; evict 1; settle; primary 1; run 3; mend; settle", check: all(healthy, leads("shop-1"))},
	{name: "a newly named primary that is behind gets no role from a stop", check: all(healthy, leads("shop-1")),
		steps: "mariadb/2: settle; stall 1; evict 1; settle; primary 1; settle; blip 0; turn; hibernate; settle; mend; wake; settle"},
	{name: "a name that is set in hibernation gives nothing up", check: all(healthy, leads("shop-1")),
		steps: "valkey/2: " + movedAndAsleep + "; primary 0; wake; crash 1; settle"},
	{name: "a cluster that the first release left hibernating wakes with every row", check: all(healthy, leads("shop-1")),
		steps: "valkey/2: primary 0; " + movedAndAsleep + "; unmark; wake; settle"},
	{name: "a name gets past a last primary that does not start", want: plan.Progressing, check: leads("shop-0"), excused: sim.Excused{Named: 1},
		steps: "postgres/2: " + movedAndAsleep + "; stall 1; wake; settle; primary 0; settle"},
	{name: "hibernation does not hide that the newest data is gone", steps: "valkey/2: " + movedAndAsleep + "; wipe 1; settle",
		want: plan.Blocked, check: says("NewestDataLost", "are gone")},
	{name: "members are spared while the first is being replaced", steps: "postgres/3: settle; image bad; until delete Pod store/shop-2; blip 1; turn; settle",
		want: plan.Blocked, check: did("Delete Pod", 1)},
	{name: "a primary that fails a probe is not left to a replica that lags", check: healthy,
		steps: "valkey/2: settle; hold; image 2; settle; lag 1; tick 5; resume; blip 0; turn; tick 1; recover"},
	{name: "a restore fills the replica that can run", want: plan.Progressing, check: all(leads("shop-2"), onRestore(1)),
		steps: "postgres/3: settle; stall 1; evict 1; settle; restore; settle"},
	{name: "a restore stops nobody for a replica that cannot run", want: plan.Blocked, check: all(says("RestoreTargetUnfit", "shop-1"), leads("shop-0")),
		steps: "postgres/2: settle; stall 1; evict 1; settle; restore; settle"},
	{name: "a member whose old Pod is refused gets the new one", check: healthy,
		steps: "postgres/1: settle; refuse example.test/database:1; evict 0; settle; image 2; settle"},
	{name: "a stale view of a stopped primary starts no member that is behind", check: all(healthy, onRestore(0)),
		steps: "valkey/3: settle; restore unchecked; run 2; abandon; stale 3; tick 3; settle"},
	{name: "a stuck rollout spares a replica that fails a probe", steps: stuckRollout + "; blip 1; turn; settle", want: plan.Blocked, check: did("Delete Pod", 1)},
	{name: "a kept PVC with the newest data is not replaced", check: all(healthy, leads("shop-1")),
		steps: "valkey/2: " + movedAndAsleep + "; members 1; settle; replace; members 2; wake; settle"},
	{name: "a restore touches nothing while a member has a Pod", steps: "valkey/3: settle; die 2; restore unchecked; settle",
		want: plan.Progressing, check: all(holdsRows("shop-1"), leads("shop-0"))},
	{name: "a primary that nobody saw is gone without a trace", steps: "postgres/2: settle; evict 0; tick 1; wipe 1; tick 2; members 1; recover",
		check: healthy, excused: sim.Excused{Named: 1}},
	{name: "a name from before a member was cloned gives nothing up", check: all(healthy, leads("shop-0")),
		steps: "postgres/1: settle; members 2; primary 1; until its data has been cloned; die 0; run 3; mend; settle"},
	{name: "a restore drops a PVC that waits for a snapshot", check: all(healthy, onRestore(1)),
		steps: "postgres+csi/2: settle; wipe 0; run 3; crash 1; restore unchecked; stale 1; recover 1"},
	{name: "a snapshot does not outlive a restore in hibernation", check: all(healthy, onRestore(1)),
		steps: "postgres+csi/2: settle; restore; members 3; run 5; hibernate; recover"},
	{name: "hibernation stops a member that has lost its PVC", steps: "postgres/2: settle; kill 0; wipe 0; tick 1; hibernate; settle", check: nobodyRuns},
	{name: "a restore that moved to another member loses that one's PVC", want: plan.Blocked, check: says("NoUsableData", "restore"),
		steps: "postgres/2: settle; restore; until replaces the data of; tick 2; members 1; until has finished; wipe 0; settle"},
	{name: "a named primary that has just been cloned does not lead", check: all(healthy, leads("shop-1")),
		steps: "named/2: settle; primary 1; wipe 1; until its data has been cloned; evict 0; settle"},
	{name: "a kept PVC stays until another member serves", want: plan.Progressing, check: holdsRows("shop-2"),
		steps: "valkey/3: settle; members 2; settle; replace; stall 0; stall 1; force 0; force 1; members 3; settle"},
	{name: "a replica is emptied only once the restored member serves", want: plan.Progressing, check: holdsRows("shop-0"),
		steps: "valkey/2: settle; restore; until restore 1 has finished; stall 1; settle"},
	{name: "a stale view starts no member on a PVC that is being restored", want: plan.Progressing, check: nobodyRuns,
		steps: "valkey/1: settle; hibernate; settle; restore unchecked; turn; abandon; wake; stale 1"},
	{name: "an added data volume is refused and the members kept", steps: "postgres/2: settle; volume wal; evict 1; settle",
		want: plan.Blocked, check: all(says("IncompleteClaims", "put them back"), runs("shop-1", "example.test/database:1"), has(claims, 2))},
	{name: "a teardown under another label domain leaves the marks as they were", check: all(healthy, histories(1)),
		steps: "quorum+wal/3: settle; volume wal; domain example.test; delete; hibernate; recover 3"},
	{name: "a name that is set as the cluster falls asleep gives nothing up", check: all(healthy, leads("shop-0")),
		steps: "postgres/2: settle; hibernate; run 1; turn; primary 1; turn; wake; turn; settle"},
	{name: "a named primary that never caught up does not take over from lost data", want: plan.Blocked, check: says("NewestDataLost", "most is shop-2"),
		steps: "named/3: settle; stall 1; evict 1; settle; primary 1; settle; wipe 0; mend; settle"},
	{name: "it does once it is named anew", check: all(healthy, leads("shop-1")), excused: sim.Excused{Named: 1},
		steps: "named/2: settle; stall 1; evict 1; settle; primary 1; settle; wipe 0; mend; settle; primary 0; turn; primary 1; settle"},
	{name: "bound PVCs start no empty database in place of a bootstrap", want: plan.Blocked, check: all(says("ClaimsMayHoldData", "spec.bootstrap"), nobodyRuns),
		steps: "postgres+bound/2: bootstrap old; until the bootstrap has finished; wipe 0; settle"},
	{name: "unused PVCs are filled before a takeover", want: plan.Progressing, check: nobodyRuns,
		steps: "postgres+moves/2: hibernate; settle; standby takeover; wake; until spec.standby fills"},
	{name: "a restore of every member stops nobody while one cannot start", want: plan.Blocked, check: all(says("RestoreTargetUnfit", "shop-2"), available),
		steps: "quorum/3: settle; stall 2; evict 2; settle; restore; settle"},
	{name: "a cloned peer that has been ready counts as having the data", want: plan.Progressing, check: silentOn("NoUsableData"),
		steps: "any/1: settle; members 2; until apply PodDisruptionBudget; run 1; wipe 0; stall 1; evict 1; settle"},
	{name: "cloning the first peer again keeps the origin of the data", check: all(healthy, silentOn("BootstrapIgnored")),
		steps: "replicaset/3: bootstrap old; settle; wipe 0; settle"},
	{name: "another member founds the cluster only once the first has stopped", steps: "postgres+wal/2: run 1; tear 0; bar 0; recover 1",
		check: all(healthy, leads("shop-1")), excused: sim.Excused{Unseen: 1}},
	{name: "PVCs that were reserved under a running member are released", steps: "postgres+wal+moves/2: stale 1; standby; stale 8; promote; settle", check: all(healthy, histories(1))},
	{name: "another label domain is refused and the members kept", steps: "valkey/2: settle; domain example.test; evict 0; settle",
		want: plan.Blocked, check: all(says("ChangeRefused", "labelDomain"), runs("shop-0", "example.test/database:1"))},
}

func (c plannerCase) replay() (*sim.Sim, string, error) {
	name, steps, _ := strings.Cut(c.steps, ": ")
	return sim.Replay(profile(name), sim.Steps(steps))
}

func TestCases(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s, text, err := c.replay()
			if want := cmp.Or(c.want, plan.Settled); err == nil && (s.Result.Status != want || s.Excused() != c.excused) {
				err = fmt.Errorf("it ends at %s with the losses %+v, want %s and %+v", s.Result.Status, s.Excused(), want, c.excused)
			}
			if err == nil {
				err = c.check(s)
			}
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
		})
	}
}

// require makes a check of a fact.
func require(what string, fact func(*sim.Sim) bool) func(*sim.Sim) error {
	return func(s *sim.Sim) error {
		if !fact(s) {
			return errors.New("want " + what)
		}
		return nil
	}
}

func says(reason, words string) func(*sim.Sim) error {
	return require("a note "+reason+" with "+words, func(s *sim.Sim) bool {
		return slices.ContainsFunc(s.Result.Notes, func(note plan.Note) bool { return note.Reason == reason && strings.Contains(note.Message, words) })
	})
}

func silentOn(reason string) func(*sim.Sim) error {
	return require("no note "+reason, func(s *sim.Sim) bool { return noted(reason)(s) != nil })
}

var nobodyRuns = require("no member to have a Pod", func(s *sim.Sim) bool { return len(s.MemberPods()) == 0 })

func leads(member string) func(*sim.Sim) error {
	return require(member+" as the primary", func(s *sim.Sim) bool { return s.Leader == member })
}

func runs(member, image string) func(*sim.Sim) error {
	return require(member+" ready on "+image, func(s *sim.Sim) bool {
		return sim.Ready(s.Pod(member)) && s.Pod(member).Spec.Containers[0].Image == image
	})
}

func holdsRows(member string) func(*sim.Sim) error {
	return require("rows on "+member, func(s *sim.Sim) bool { return s.Disk(member).Rows > 0 })
}

func hasEveryRow(member string) func(*sim.Sim) error {
	return require("every row on "+member, func(s *sim.Sim) bool { return s.Disk(member).Data == s.Acked })
}

func onRestore(id int64) func(*sim.Sim) error {
	return require(fmt.Sprint("the data of restore ", id), func(s *sim.Sim) bool { return s.Histories[s.Acked.History].Restore == id })
}

func histories(n int) func(*sim.Sim) error {
	return require(fmt.Sprint(n, " lines of data"), func(s *sim.Sim) bool { return s.Acked.History == n })
}

func hasDeadline(job string) func(*sim.Sim) error {
	return require("a deadline on "+job, func(s *sim.Sim) bool { return s.Get("Job", job).(*batchv1.Job).Spec.ActiveDeadlineSeconds != nil })
}

func inClass(class string, members ...string) func(*sim.Sim) error {
	return require(fmt.Sprintf("PVCs of the class %q for %v", class, members), func(s *sim.Sim) bool {
		return !slices.ContainsFunc(members, func(member string) bool {
			claim := s.PVC("data-" + member)
			return claim == nil || ptr.Deref(claim.Spec.StorageClassName, "") != class
		})
	})
}
