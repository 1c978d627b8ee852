// Package naming derives every object name, DNS name, label key and selector of a cluster.
//
//	naming.Member("shop", 0)       // shop-0
//	naming.Join("shop", "restore") // shop-restore
//	naming.Join("shop.eu", "dump") // shop-eu-dump--6e1669aa2404b52a9f5d
//
// [Join] makes a name of your own from any parts. Each other function takes the cluster's own name, which may be
// any valid object name, and returns a name that is valid for its kind. Two clusters never derive the same name for
// one kind: every name is the cluster's [Base] and a suffix, and among the suffixes of a kind none ends with another.
//
// The results are stored in users' clusters, so they never change.
package naming

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/hash"
)

const (
	// maxPlain leaves room for every suffix under the tightest limit, the 52 of a CronJob.
	maxPlain = 40
	// A derived base is one longer than any plain one, so that the two can never be equal.
	derivedLength = maxPlain + 1
	maxReadable   = 24
)

// Base returns the stem of all the cluster's names, which is also the value of its cluster label.
// A DNS-1035 label of at most 40 characters is its own stem. Any other name is cleaned, shortened
// and filled to 41 characters with a digest of the original.
func Base(cluster string) string {
	if isPlain(cluster) {
		return cluster
	}
	digest := hash.Strings(cluster).Hex()
	return (readable(cluster, maxReadable) + "-" + digest + digest)[:derivedLength]
}

// readable returns a DNS-1035 label of at most so many characters that resembles a text.
func readable(text string, most int) string {
	label := strings.Trim(strings.Map(clean, text), "-")
	if label == "" || !isLetter(rune(label[0])) {
		label = "c" + label
	}
	return strings.TrimRight(label[:min(len(label), most)], "-")
}

func isPlain(name string) bool {
	return name != "" && len(name) <= maxPlain && isLetter(rune(name[0])) && name[len(name)-1] != '-' &&
		!strings.ContainsFunc(name, func(r rune) bool { return clean(r) != r })
}

func clean(r rune) rune {
	if isLetter(r) || '0' <= r && r <= '9' {
		return r
	}
	return '-'
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' }

// Member returns the name and hostname of a member's Pod, as a StatefulSet called [Base] spells it.
func Member(cluster string, member int32) string {
	return Base(cluster) + "-" + strconv.Itoa(int(member))
}

// MemberOf is the inverse of [Member]. It reports false for any other name.
func MemberOf(cluster, pod string) (int32, bool) {
	digits, ours := strings.CutPrefix(pod, Base(cluster)+"-")
	n, err := strconv.ParseInt(digits, 10, 32)
	if !ours || err != nil || n < 0 || strconv.Itoa(int(n)) != digits {
		return 0, false
	}
	return int32(n), true
}

// Claim returns the name of a member's PVC for a volume, as a StatefulSet spells it.
// Two clusters can derive the same name only if a volume's name has a hyphen.
func Claim(cluster, volume string, member int32) string {
	return volume + "-" + Member(cluster, member)
}

// ClaimOf is the inverse of [Claim]. It reports false for a name of any other form.
func ClaimOf(cluster, pvc string) (volume string, member int32, ok bool) {
	i := strings.LastIndex(pvc, "-"+Base(cluster)+"-")
	if i < 0 {
		return "", 0, false
	}
	member, ok = MemberOf(cluster, pvc[i+1:])
	return pvc[:i], member, ok
}

// RepositoryClaim returns the name of the PVC that holds backups, where Podwright makes it.
func RepositoryClaim(cluster string) string { return Base(cluster) + "-repository" }

// Snapshot returns the name of the temporary VolumeSnapshot that new members are cloned from.
func Snapshot(cluster, volume string) string { return volume + "-" + Base(cluster) + "-clone" }

// PrimaryBudget returns the name of the disruption budget that holds the primary until it has handed over.
// The other budget is called [Base], which has no dot.
func PrimaryBudget(cluster string) string { return Base(cluster) + ".primary" }

// PeerService returns the name of the headless Service that gives each member a DNS name.
func PeerService(cluster string) string { return Base(cluster) + "-peers" }

// PrimaryService returns the default name of the Service that leads to the primary.
func PrimaryService(cluster string) string { return Base(cluster) + "-primary" }

// ReplicaService returns the default name of the Service that leads to the replicas.
func ReplicaService(cluster string) string { return Base(cluster) + "-replicas" }

// AllService returns the name of the Service that leads to every ready member.
func AllService(cluster string) string { return Base(cluster) + "-all" }

// GroupService returns the name of the Service that leads to a group's members. It is unique because a group's name has no hyphen.
func GroupService(cluster, group string) string { return Base(cluster) + "-" + group + "-group" }

// Scope returns the name that is set aside for an engine's agent. The leader Service has this name.
// The agent may derive names from it with the suffixes -leader, -config, -failover and -sync.
func Scope(cluster string) string { return Base(cluster) + "-ha" }

// ConfigMap returns the name of the ConfigMap that holds the engine's scripts and files.
func ConfigMap(cluster string) string { return Base(cluster) + "-files" }

// Anchor returns the name of the ConfigMap that keeps the garbage collector from the members while they stop in order.
func Anchor(cluster string) string { return Base(cluster) + "-anchor" }

// Connection returns the name of the ConfigMap, and of the Secret, that tell an application how to log in.
// It is unique because a connection's name has no hyphen.
func Connection(cluster, name string) string { return Base(cluster) + "-" + name + "-connection" }

// ServiceAccount returns the name of the members' ServiceAccount, and of its Role and RoleBinding.
func ServiceAccount(cluster string) string { return Base(cluster) + "-member" }

// Credentials returns the default name of the Secret that holds the engine's passwords.
func Credentials(cluster string) string { return Base(cluster) + "-credentials" }

// Certificate returns the name of the Secret with the certificate that Podwright makes.
func Certificate(cluster string) string { return Base(cluster) + "-members-tls" }

// Authority returns the name of the Secret in which the driver keeps the key that signs that certificate.
func Authority(cluster string) string { return Base(cluster) + "-authority" }

// Job returns the name of the Job for a task that runs once for the whole cluster.
// The task is one word of at most 12 letters.
func Job(cluster, task string) string { return Base(cluster) + "-" + task }

// MemberJob returns the name of the Job for a task that runs for several members at once.
// A task is named either by [Job] or by MemberJob, never by both.
func MemberJob(cluster, task string, member int32) string {
	return Member(cluster, member) + "-" + task
}

// CloneBackup returns the name of the Job that takes the backup from which new members are cloned.
// Its ending is the name of no task, so it clashes with no other Job.
func CloneBackup(cluster string) string { return Base(cluster) + "-seed" }

// CronJob returns the name of the CronJob that takes scheduled backups.
func CronJob(cluster string) string { return Base(cluster) + "-schedule" }

// DifferentialCronJob returns the name of the CronJob that takes differential backups.
func DifferentialCronJob(cluster string) string { return Base(cluster) + "-diff" }

// IncrementalCronJob returns the name of the CronJob that takes incremental backups.
func IncrementalCronJob(cluster string) string { return Base(cluster) + "-increment" }

// VerifyCronJob returns the name of the CronJob that verifies the latest backup.
func VerifyCronJob(cluster string) string { return Base(cluster) + "-verify" }

// ServiceHost returns the full DNS name of a Service.
func ServiceHost(service, namespace, dnsDomain string) string {
	return service + "." + namespace + ".svc." + dnsDomain
}

// CertificateNames returns the DNS names that a cluster's certificate needs: each Service as a client's search
// path lets it be spelt, and the same with a wildcard under the peer Service, so that scaling needs no new one.
func CertificateNames(namespace, dnsDomain, peerService string, services ...string) []string {
	var names []string
	for _, host := range slices.Concat(services, []string{peerService, "*." + peerService}) {
		names = append(names, host, host+"."+namespace, host+"."+namespace+".svc", ServiceHost(host, namespace, dnsDomain))
	}
	// Clients refuse a wildcard over a name of one label.
	return slices.DeleteFunc(names, func(name string) bool { return name == "*."+peerService })
}

// EndpointSlice returns the name of the primary Service's slice for an address family, IPv4 or IPv6.
func EndpointSlice(cluster, family string) string {
	return PrimaryService(cluster) + "-" + strings.ToLower(family)
}
