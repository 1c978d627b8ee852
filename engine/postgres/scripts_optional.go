package postgres

import (
	"slices"

	"github.com/podwright/podwright/model"
)

// addOptionalScripts says which feature needs which files of scripts and agent. Every cluster gets a file that is not
// listed here. TestNoShippedFileNeedsOneThatIsLeftOut checks the list against what the files call and import.
//
// A set lingers if a member's Pod uses it, or a Job that package restore or clone makes.
func (b *builder) addOptionalScripts() {
	spec, options := &b.cluster.Spec, &b.options
	moves := spec.Standby != nil || spec.Upgrade != nil
	archives := spec.Backup != nil || spec.Restore != nil || spec.Bootstrap != nil || moves
	usesTool := func(tool Tool) bool {
		own, source := b.tools()
		return archives && slices.Contains([]Tool{own, source}, tool)
	}
	b.engine.OptionalScripts = []model.ScriptSet{
		{Used: archives, Lingers: true, Names: []string{
			"repository.sh", "owner.sh", "push.sh", "survey.sh", "take-backup.sh", "list-backups.sh",
			"backup.sh", "verify.sh", "check.sh", "restore.sh", "succession.sh", "clone.sh",
			"archive.py", "archiving.py", "history.py", "ownership.py", "reach.py", "store.py",
		}},
		{Used: spec.Bootstrap != nil && spec.Bootstrap.Resume, Names: []string{"resume.sh"}},
		{Used: spec.Backup != nil && spec.Backup.SecondRepository != nil, Lingers: true, Names: []string{"two-repositories.sh"}},
		{Used: usesTool(PGBackRest), Lingers: true, Names: []string{"pgbackrest.sh", "store_pgbackrest.py", "decompress.py"}},
		{Used: usesTool(BarmanCloud), Lingers: true, Names: []string{"barman-cloud.sh", "store_barman.py", "aws-virtual-hosts.conf"}},
		{Used: options.LogFormat == LogJSON, Lingers: true, Names: []string{"json_logs.py"}},
		{Used: options.RestrictSuperuser, Lingers: true, Names: []string{"admission.py"}},
		{Used: b.imports(), Names: []string{"import.sh", "role.sh", "server.sh", "following.py"}},
		{Used: spec.Upgrade != nil, Names: []string{"upgrade.sh", "rehearsal.sh", "convert.sh", "old_image.py", "slot_upgrade.py"}},
		{Used: b.servesRepository(), Names: []string{"repository_server.py", "s3_signature.py", "volume_bucket.py"}},
		{Used: spec.Adopt != nil, Names: []string{"inspect.sh"}},
		{Used: options.Pooler != nil, Names: []string{"pool.sh", "pool_keeper.py", "pool_silence.py"}},
		// A paused rollout keeps a set as it is, and must still get this one for an exporter that is added meanwhile.
		{Used: options.Pooler != nil, Names: []string{"pool_console.py"}},
		{Used: options.Pooler != nil && options.Pooler.Metrics != nil, Names: []string{"pool_metrics.py"}},
	}
}
