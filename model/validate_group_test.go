package model_test

import "testing"

func TestGroups(t *testing.T) {
	checkFaults(t, "spec", []fault{
		{"a group", `groups: [{name: reports, members: [2, 7], volumes: [{name: data, size: 1Ti}], service: {type: NodePort}}]`, ""},
		{"a name with a hyphen, and no member", `groups: [{name: a-b}]`, "groups[0].name groups[0].members"},
		{"one name twice", `groups: [{name: a, members: [1]}, {name: a, members: [2]}]`, "groups[1].name"},
		{"a member in two groups", `groups: [{name: a, members: [1]}, {name: b, members: [2, 1]}]`, "groups[1].members[1] | group a"},
		{"no such member", `groups: [{name: a, members: [-1, 1000]}]`, "groups[0].members[0] groups[0].members[1]"},
		{"no such volume", `groups: [{name: a, members: [1], volumes: [{name: wal}]}]`, "groups[0].volumes[0].name"},
		{"a size with no unit", `groups: [{name: a, members: [1], volumes: [{name: data, size: 10}]}]`, "groups[0].volumes[0].size"},
		{"a reserved label", `groups: [{name: a, members: [1], pod: {labels: {app.kubernetes.io/instance: a}}}]`, "groups[0].pod.labels[app.kubernetes.io/instance]"},
		{"a node port for each member that runs past the last", `services: {perMember: {type: NodePort, nodePort: 65534}}`, "services.perMember.nodePort"},
		{"the node port of member 2", `services: {perMember: {type: NodePort, nodePort: 30000}, all: {type: NodePort, nodePort: 30002}}`, "services.all.nodePort | a member's"},
		{"the one after it", `services: {perMember: {type: NodePort, nodePort: 30000}, all: {type: NodePort, nodePort: 30003}}`, ""},
		{"the primary's node port", `services: {primary: {type: NodePort, nodePort: 30000}}, groups: [{name: a, members: [1], service: {type: NodePort, nodePort: 30000}}]`,
			"groups[0].service.nodePort | the primary"},
	})
}

func TestGroupsAskOnlyForWhatTheEngineCanDo(t *testing.T) {
	const never = `spec.groups: [{name: a, members: [0], neverPrimary: true}]`
	checkFaults(t, "", []fault{
		{"a group's variable that is Podwright's", `spec.groups: [{name: a, members: [1], pod: {env: [{name: POD_NAME}]}}]`, "spec.groups[0].pod.env[0].name"},
		{"a group's variable that holds a password", `spec.groups: [{name: a, members: [1], pod: {env: [{name: STORE_PASSWORD}]}}]`, "spec.groups[0].pod.env[0].name | passwords"},
		{"a group's arguments in place of the image's", `spec.groups: [{name: a, members: [1], pod: {args: [--a]}}]`, "spec.groups[0].pod.args | command"},
		{"an agent that can exclude", `{engine.primary: {by: Label, excludes: true}, ` + never + `}`, ""},
		{"an agent that cannot", `{engine.primary: {by: Label}, ` + never + `}`, "spec.groups[0].neverPrimary | elections"},
		{"no primary", `{engine.primary: {by: None}, ` + never + `}`, "spec.groups[0].neverPrimary | no primary"},
		{"the caller's default", `{engine.primary: {by: Caller}, ` + never + `}`, "spec.groups[0].neverPrimary | name another"},
		{"naming it", `{engine.primary: {by: Caller}, spec.primary: 0, ` + never + `}`, "spec.primary"},
		{"nobody to lead", `{engine.primary: {by: Label, excludes: true}, spec.members: 1, ` + never + `}`, "spec.groups | every member"},
		{"settings that nothing reads", `{engine.configFile: "", spec.groups: [{name: a, members: [1], config: {a: b}}]}`, "spec.groups[0].config"},
		{"settings of two lines", `{engine.configFile: settings, spec.groups: [{name: a, members: [1], config: {a: "b\nc"}}]}`, "spec.groups[0].config[a]"},
		{"a group's file in place of none", `engine.groupFiles: {a: {b: c}}`, "engine.groupFiles[a][b]"},
	})
}

func TestPeers(t *testing.T) {
	checkFaults(t, "", []fault{
		{"a quorum", `engine: {primary: {by: None}, start: Together, quorum: true, tasks: {join: {}, leave: {}}}`, ""},
		{"joining with no peers", `engine.tasks: {join: {}}`, "engine.tasks[join] | peers"},
		{"a named primary", `engine: {primary: {by: Caller}, quorum: true}`, "engine.primary.by"},
		{"a switchover with no primary", `engine: {primary: {by: None}, tasks: {switchover: {}}}`, "engine.tasks[switchover]"},
		{"restoring all, and starting one", `engine: {quorum: true, tasks: {restore: {everyMember: true}}}`, "engine.tasks[restore].everyMember"},
		{"a file called members", `engine.scripts: {members: a}`, ""},
		{"the same among peers", `engine: {quorum: true, scripts: {members: a}}`, "engine.scripts[members]"},
		{"what only a primary has", `{engine.primary: {by: None}, spec: {primary: 0, rollout: {holdPrimary: true}, services: {primary: {type: NodePort}}}}`,
			"spec.primary spec.rollout.holdPrimary spec.services.primary"},
		{"a quorum with no PVCs", `{engine: {quorum: true, mounts: []}, spec.volumes: []}`, "spec.volumes | roster"},
	})
}
