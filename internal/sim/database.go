package sim

import (
	"iter"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/naming"
)

// Data is a state of the database. The zero value is no database.
type Data struct {
	// History names the line of data: a new one starts with each initialisation and each restore.
	History int
	// Rows counts the writes that it holds.
	Rows int
}

// Disk is what a member's data PVCs really hold. The zero value is empty.
type Disk struct {
	Data
	// Partial says that a task has written part of it, or that one PVC of the set is gone.
	Partial bool
	// pvcs names the set of PVCs that it was written to.
	pvcs string
	// ran says that a member has run on it.
	ran bool
	// seenBehind says that the operator has had every chance to know that it lacks rows.
	seenBehind bool
	// prepared is the ID of an upgrade that stands beside the data, and preparedFor its major version.
	prepared    string
	preparedFor int
}

// History is where a line of data came from.
type History struct {
	// Restore is the ID of the restore in place that made it, and Target that of a restore or a bootstrap.
	Restore int64
	Target  string
	// Forked says that it took the place of another that a disk still holds, through a loss that was excused.
	Forked bool
	// Major is the version that can run it.
	Major  int
	served bool
	roll   roll
}

// process is what is known of a member's Pod beyond its object.
type process struct {
	// joiner says that it was started, or has run, beside a ready member. What becomes of it after a crash is then up to the agent.
	joiner bool
	// patience is how many more ticks it waits for a member with better data.
	patience int
	// unnoticed is how many more ticks its Pod stays Ready on a node that is dead.
	unnoticed int
}

// database is the engine and its agent. Replication is asynchronous: a ready replica has every row unless it lags.
type database struct {
	// Leader is the primary's Pod, or empty.
	Leader string
	// Acked is what clients were told is stored, and Before what they had been told when the stage began.
	Acked, Before Data
	// Histories has an entry for each line of data, from 1 on.
	Histories []History
	// Backups lists the backups that were taken.
	Backups []Backup
	// Promotions counts the changes of primary in this stage, and Copies the backups and snapshots taken for new members.
	Promotions, Copies int
	// CopiesNeed is how many rows a copy for a new member must have.
	CopiesNeed int
	// Settings holds the live files that the members run with.
	Settings map[string]string

	// disks holds the contents of PVCs and snapshots.
	disks     map[types.UID]Disk
	processes map[types.UID]process
	// stopped holds the members that a plan took down, until they are ready again.
	stopped map[string]bool
	// evicted holds the members that lost one of the Pods in seenReady, which were part of a Settled cluster.
	evicted   map[string]bool
	seenReady map[types.UID]bool
	// named holds the members that spec.primary has named since the operator last saw that there was no outage.
	named map[string]bool
	// deadAtScaleIn holds the members whose nodes were dead when spec.members last changed. It is never changed in place.
	deadAtScaleIn map[string]bool
	lastLeader    string
	// crashed says that no plan stopped the last primary, and unseen that the operator never saw it lead.
	crashed, unseen bool
	excused         Excused
	site
	// upgrades is the last ID that the user has asked for.
	upgrades int64
	// rebuilds is the same for rebuilds, and toRebuild lists the members that any of them has named.
	rebuilds  int64
	toRebuild []string
	// moves counts the progress that no object shows.
	moves int
}

func newDatabase() database {
	return database{
		Histories: []History{{}}, disks: map[types.UID]Disk{}, processes: map[types.UID]process{},
		stopped: map[string]bool{}, evicted: map[string]bool{}, seenReady: map[types.UID]bool{}, named: map[string]bool{},
	}
}

func (d database) fork() database {
	d.Histories, d.Backups = slices.Clone(d.Histories), slices.Clip(d.Backups)
	d.disks, d.processes, d.stopped, d.named = maps.Clone(d.disks), maps.Clone(d.processes), maps.Clone(d.stopped), maps.Clone(d.named)
	d.evicted, d.seenReady = maps.Clone(d.evicted), maps.Clone(d.seenReady)
	return d
}

func (s *Sim) members() int32 { return ptr.Deref(s.Cluster.Spec.Members, 3) }

func (s *Sim) member(number int) string { return naming.Member(s.Cluster.Name, int32(number)) }

func (s *Sim) wanted(member string) bool {
	number, _ := naming.MemberOf(s.Cluster.Name, member)
	return number < s.members()
}

// dataPVCs returns a member's data PVCs, with nil for one that is missing.
func (s *Sim) dataPVCs(member string) []*corev1.PersistentVolumeClaim {
	var pvcs []*corev1.PersistentVolumeClaim
	number, ok := naming.MemberOf(s.Cluster.Name, member)
	if !ok {
		number = -1
	}
	for _, volume := range dataVolumes(s.accepted) {
		pvcs = append(pvcs, s.PVC(s.accepted.ClaimName(volume, number)))
	}
	return pvcs
}

func pvcSet(pvcs []*corev1.PersistentVolumeClaim) string {
	var set string
	for _, pvc := range pvcs {
		if pvc != nil && pvc.Status.Phase != corev1.ClaimLost {
			set += string(pvc.UID)
		}
	}
	return set
}

// Disk returns a member's disk, by its Pod's name.
func (s *Sim) Disk(member string) Disk {
	pvcs := s.dataPVCs(member)
	if pvcs[0] == nil {
		return Disk{}
	}
	disk := s.disks[pvcs[0].UID]
	if disk.History != 0 && disk.pvcs != pvcSet(pvcs) {
		return Disk{Partial: true}
	}
	return disk
}

func (s *Sim) write(member string, disk Disk) {
	if pvcs := s.dataPVCs(member); pvcs[0] != nil {
		disk.pvcs = pvcSet(pvcs)
		s.disks[pvcs[0].UID] = disk
	}
}

// disksOfMembers yields the disk of each member that has a PVC.
func (s *Sim) disksOfMembers() iter.Seq2[string, Disk] {
	return func(yield func(string, Disk) bool) {
		for _, pvc := range s.List(pvcKind) {
			if member, first := s.firstPVCOf(pvc.GetName()); first && !yield(member, s.Disk(member)) {
				return
			}
		}
	}
}

// firstPVCOf returns the member whose first data PVC has a name.
func (s *Sim) firstPVCOf(pvc string) (string, bool) {
	first := dataVolumes(s.accepted)[0]
	for _, volume := range s.accepted.Spec.Volumes {
		if number := slices.Index(volume.ClaimNames, pvc); number >= 0 {
			return s.member(number), volume.Name == first
		}
	}
	return strings.CutPrefix(pvc, first+"-")
}

// anyDisk reports whether any member's disk passes a test.
func (s *Sim) anyDisk(test func(member string, disk Disk) bool) bool {
	for member, disk := range s.disksOfMembers() {
		if test(member, disk) {
			return true
		}
	}
	return false
}

func (s *Sim) newHistory(history History) Data {
	s.Histories = append(s.Histories, history)
	return Data{History: len(s.Histories) - 1, Rows: 1}
}

// writeRow has a client write, and the replicas follow.
func (s *Sim) writeRow() {
	if !s.commits() {
		return
	}
	s.Acked.Rows++
	for _, pod := range s.MemberPods() {
		if s.alive(pod) {
			s.processes[pod.UID] = process{joiner: true}
		}
		unseenCopy := s.runsUnseen(pod) && s.Disk(pod.Name).History == s.Acked.History
		if (s.serves(pod) || unseenCopy) && (pod.Name == s.Leader || s.peers() || !s.faults[lagging.on(pod.Name)]) {
			s.write(pod.Name, Disk{Data: s.Acked, ran: true})
		}
	}
}

func (s *Sim) liveFiles() map[string]string {
	files := map[string]string{}
	if configMap, ok := s.Get("ConfigMap", naming.ConfigMap(s.Cluster.Name)).(*corev1.ConfigMap); ok {
		for name := range s.accepted.Engine.LiveFiles {
			files[name] = configMap.Data[name]
		}
	}
	return files
}
