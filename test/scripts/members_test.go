//go:build scripts

package scripts_test

import (
	"testing"

	"k8s.io/client-go/rest"
)

// TestMembers runs whole members beside one API server. The scenarios mostly wait, so they run at once.
func TestMembers(t *testing.T) {
	need(t, "PostgreSQL, Patroni, pgbackrest and libnss-wrapper", "postgres", "patroni", "pgbackrest", "curl")
	need(t, "valkey-server from conda-forge", "valkey-server", "valkey-cli")
	config := startAPIServer(t)
	for name, scenario := range map[string]func(*testing.T, *rest.Config){
		"roles and databases are kept as declared":       declarations,
		"a generated password replaces none unasked":     generatedPasswords,
		"the first SQL fails and is corrected":           failingFirstSQL,
		"the pool holds its clients":                     pool,
		"the pool lets go of a silent server":            silentServer,
		"the exporter follows passwords and the primary": postgresMetrics,
		"Valkey's exporter can only monitor":             valkeyMetrics,
		"by default a failover loses no commit":          defaultLosesNoCommit,
		"a primary with a silent kubelet steps down":     silentKubelet,
		"an asynchronous one steps down too":             asynchronousSilentKubelet,
		"a standby takes over beside a missing replica":  failoverBesideAMissingReplica,
		"a thawed primary gives way to its successor":    supersededPrimary,
		"a frozen standby is not waited for":             frozenStandby,
		"a standby without the API server is replaced":   standbyWithoutAPIServer,
		"a replica that is named before it starts leads": namedBeforeItsStart,
		"a primary without the API server steps down":    primaryWithoutAPIServer,
		"an outage of the API server moves no primary":   nobodyHasAPIServer,
		"Valkey leaves a primary with a silent kubelet":  valkeySilentKubelet,
		"Valkey's dead primary leaves its Service":       valkeyDeadPrimary,
		"a labeller follows a command":                   labellerByCommand,
		"Valkey refuses writes that it would lose":       valkeyWriteQuorum,
		"a replica whose WAL is gone is copied again":    replicaWithoutWAL,
		"Valkey replaces a replica's damaged log":        valkeyDamagedLog,
		"an asynchronous primary stops without loss":     asynchronousGracefulStop,
		"a graceful stop loses no row":                   gracefulStop,
		"a replica that did not stream is not promoted":  staleReplica,
		"a delayed replica is ready, and never promoted": delayedReplica,
		"a slot follows the primary from 15":             declaredSlot("unused"),
		"a slot follows the primary from 17":             declaredSlot("postgres:17"),
		"a slot that a user made is kept":                usersSlots,
		"pg_cron is loaded wherever the data is":         pgCron,
		"a library of the image is never left out":       libraryOfTheImage,
		"a collation never changes in silence":           changedCollation,
		"a Job runs no function of a database's owner":   ownersFunctions,
		"a drop is used once":                            dropsOnce,
		"an upgrade is rehearsed, dropped and made":      upgrade,
		"a rehearsal finds what would go wrong":          rehearsal,
		"two clusters swap their roles":                  swap,
		"members are encrypted by default":               encrypted,
		"members are encrypted, with a user's Secret":    encryptedWithAUsersCertificate,
		"a standby follows an archive, and takes over":   standbyFromArchive,
		"a server is imported in each way":               imports,
		"passwords change in the Secret alone":           postgresPasswords,
		"a wrong storage key shows and clears":           storageKey,
		"a lost cluster resumes from its archive":        resumeAfterDisaster,
		"an outage of one repository shows and passes":   repositoryOutage,
		"the superuser is kept to the own Pods":          restrictedSuperuser,
		"an image is tried against the data":             imageTrial,
		"Valkey follows passwords and an authority":      valkeySecrets,
		"a database elsewhere on the volume is found":    foreignLayout,
		"the scripts change under running Pods":          swapUnderRunningPods,
		"the scripts change under a starting Pod":        swapUnderStartingPod,
		"text in a setting stays text":                   textInSettings,
		"settings are applied or refused":                changedSettings,
		"a switchover to an asynchronous standby":        synchronousSwitchover,
		"no session shows a password":                    hiddenPassword,
		"huge pages are used only on request":            hugePages,
		"a fresh copy streams after its slot was lost":   invalidatedSlot,
		"a crashed server is replaced as timings say":    crashedServer,
		"Valkey asks for an authority and loads modules": valkeyWithoutAuthority,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, config)
		})
	}
}
