package model_test

import (
	"strings"
	"testing"
)

func TestEngine(t *testing.T) {
	half := strings.Repeat("x", 600<<10)
	checkFaults(t, "engine", []fault{
		{"an unknown main container", `container: other`, "container"},
		{"two containers of one name", `template: {spec: {containers: [{name: a}, {name: a}]}}`, "template.spec.containers[1].name"},
		{"a member that is not restarted", `template: {spec: {restartPolicy: Never}}`, "template.spec.restartPolicy"},
		{"its own key in the domain", `template: {metadata: {labels: {podwright.dev/scope: a}}}`, ""},
		{"one of Podwright's keys", `template: {metadata: {labels: {podwright.dev/role: a}}}`, "template.metadata.labels[podwright.dev/role]"},
		{"a probe on the engine's port", `template: {spec: {containers: [{name: a, readinessProbe: {tcpSocket: {port: client}}}]}}`, ""},
		{"hiding its own files", `template: {spec: {containers: [{name: a, volumeMounts: [{name: data, mountPath: /podwright/files}]}]}}`,
			"template.spec.containers[0].volumeMounts[0].mountPath"},
		{"a volume called like a PVC", `template: {spec: {volumes: [{name: data}]}}`, "spec.volumes[0].name"},
		{"its own volume with the reserved prefix", `template: {spec: {volumes: [{name: podwright-shm}]}}`, ""},
		{"one of Podwright's volumes", `template: {spec: {volumes: [{name: podwright-tmp}]}}`, "template.spec.volumes[0].name"},
		{"a condition of its own", `reports: [Archiving]`, ""},
		{"conditions that are taken, repeated or no names", `reports: [Available, A, A, "a b"]`, "reports[0] reports[2] reports[3]"},
		{"no port for clients", `ports: [{name: a, port: 1, internal: true}]`, "ports"},
		{"a port twice", `ports: [{name: a, port: 1}, {name: a, port: 1}]`, "ports[1].name ports[1].port"},
		{"a relative mount", `mounts: [{volume: data, path: data}]`, "mounts[0].path"},
		{"a file in a directory", `files: {conf/a: a}`, "files[conf/a]"},
		{"the primary's file", `scripts: {primary: a}`, "scripts[primary] | reserved"},
		{"one name in two sets", `scripts: {a: a}, liveFiles: {a: a}`, "liveFiles[a] | scripts"},
		{"more than a ConfigMap holds", `scripts: {a: ` + half + `}, files: {b: ` + half + `}`, "files | 1 MiB"},
		{"a rule without a group", `rules: [{verbs: [get], resources: [pods]}]`, "rules[0].apiGroups"},
		{"two credentials in one variable", `credentials: [{key: a, env: A}, {key: b, env: A}]`, "credentials[1].env"},
		{"one value for both roles", `primary: {primaryRole: replica}`, "primary.replicaRole"},
		{"a labeller's command", `primary: {labeller: {command: [role]}}`, ""},
		{"a labeller that is told nothing", `primary: {labeller: {}}`, "primary.labeller.command | command or file"},
		{"a labeller that is told twice", `primary: {labeller: {command: [role], file: /tmp/role}}`, "primary.labeller.file"},
		{"a labeller where the caller chooses", `primary: {by: Caller, labeller: {file: /tmp/role}}`, "primary.labeller"},
		{"a role's file that the labeller cannot see", `primary: {labeller: {file: /data/role}}`, "primary.labeller.file | /tmp"},
		{"a role's file that a shell would read", `primary: {labeller: {file: "/tmp/$(id)"}}`, "primary.labeller.file"},
		{"a role's file that the labeller writes", `primary: {labeller: {file: /tmp/wake}}`, "primary.labeller.file"},
		{"a script called like the labeller's", `primary: {labeller: {file: /tmp/role}}, scripts: {label.sh: a}`, "scripts[label.sh]"},
		{"a container called like the labeller's", `primary: {labeller: {command: [role]}}, sidecars: [{container: {name: role}}]`, "sidecars[0].container.name"},
		{"a /tmp that the labeller does not share", `primary: {labeller: {file: /tmp/role}},
  template: {spec: {volumes: [{name: own}], containers: [{name: a, volumeMounts: [{name: own, mountPath: /tmp}]}]}}`, "primary.labeller.file | own"},
		{"a volume over the role's directory", `primary: {labeller: {file: /tmp/store/run/role}},
  template: {spec: {volumes: [{name: own}], containers: [{name: a, volumeMounts: [{name: own, mountPath: /tmp/store/}]}]}}`, "primary.labeller.file | at /tmp/store,"},
		{"the data over the role's directory", `primary: {labeller: {file: /tmp/store/role}}, mounts: [{volume: data, path: /tmp/store}]`, "primary.labeller.file | data"},
		{"a volume beside the role's directory", `primary: {labeller: {file: /tmp/store/role}}, mounts: [{volume: data, path: /tmp/stor}]`, ""},
		{"an agent's Secret", `agentObjects: [{kind: Secret, name: a}]`, "agentObjects[0].kind"},
		{"an agent's object that is Podwright's", `agentObjects: [{kind: ConfigMap, name: shop-files}]`, "agentObjects[0].name"},
		{"protecting the leader Service", `primary: {by: Endpoints}, agentObjects: [{kind: Endpoints, name: shop-ha, protect: true}]`, "agentObjects[0].name"},
		{"its sidecar may use spec.image", `sidecars: [{container: {name: a}}]`, ""},
		{"an unknown task", `tasks: {dump: {container: {}}}`, "tasks[dump]"},
		{"a task's limits", `tasks: {backup: {retries: -1, deadlineSeconds: 0, fromPeer: true}}`, "tasks[backup].deadlineSeconds tasks[backup].fromPeer tasks[backup].retries"},
		{"a task's mount of a member's volume", `tasks: {backup: {container: {volumeMounts: [{name: data, mountPath: /a}]}}}`, "tasks[backup].container.volumeMounts[0].name"},
	})
}

func TestTheSpecAsksOnlyForWhatTheEngineCanDo(t *testing.T) {
	const repository = `{volume: {claimName: backups}}`
	checkFaults(t, "", []fault{
		{"a backup", `spec.backup: {repository: ` + repository + `}`, "spec.backup | no backup task"},
		{"archiving alone", `{engine.archives: true, spec.backup: {repository: ` + repository + `}}`, ""},
		{"a bootstrap", `spec.bootstrap: {repository: ` + repository + `}`, "spec.bootstrap | no restore task"},
		{"a bootstrap from snapshots", `spec.bootstrap: {snapshot: {data: a}}`, ""},
		{"a restore", `spec.restore: {enabled: true, id: 1, repository: ` + repository + `}`, "spec.restore"},
		{"a restore that is off", `spec.restore: {id: 1}`, ""},
		{"cloning by snapshot", `spec.scaleOut: {method: Snapshot}`, "spec.scaleOut.method"},
		{"cloning two volumes by snapshot", `{engine.snapshotSafe: true, engine.mounts: [{volume: data, path: /data}, {volume: wal, path: /wal}],
  spec.volumes: [{name: data, size: 1Gi}, {name: wal, size: 1Gi}], spec.scaleOut: {method: Snapshot}}`, "spec.scaleOut.method | spans volumes"},
		{"cloning no volume", `{engine.mounts: null, spec.volumes: null, spec.scaleOut: {method: Backup}}`, "spec.scaleOut.method | nothing to clone"},
		{"cloning by backup", `spec.scaleOut: {method: Backup}`, "spec.scaleOut.method | no clone task"},
		{"cloning without a repository", `{engine.tasks.clone: {container: {}}, spec.scaleOut: {method: Backup}}`, "spec.scaleOut.method | spec.backup"},
		{"cloning from a peer", `{engine.tasks.clone: {fromPeer: true}, spec.scaleOut: {method: Backup}}`, ""},
		{"an unknown method", `spec.scaleOut: {method: Copy}`, "spec.scaleOut.method"},
	}, `engine.tasks: null`)
}
