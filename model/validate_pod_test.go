package model_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestEnv(t *testing.T) {
	var many strings.Builder
	for i := range 40 {
		fmt.Fprintf(&many, "{name: V%d}, ", i)
	}
	checkFaults(t, "spec.pod", []fault{
		{"references and relaxed names", `env: [{name: 1st.a-b, value: $(POD_NAME)}, {name: B, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a']"}}}]`, ""},
		{"no name, and an equals sign", `env: [{value: a}, {name: A=b}]`, "env[0].name env[1].name"},
		{"repeats in a long list", `env: [` + many.String() + `{name: V0}, {name: V39}]`, "env[40].name env[41].name"},
		{"built-in names", `env: [{name: POD_IP}, {name: PODWRIGHT_X}, {name: POD_ZONE}]`, "env[0].name env[1].name | reserved"},
		{"a credential", `env: [{name: STORE_PASSWORD}]`, "env[0].name | spec.secretName"},
		{"a value and a source", `env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]`, "env[0].valueFrom | env[0].value"},
		{"an empty source", `env: [{name: A, valueFrom: {}}]`, "env[0].valueFrom"},
		{"a field that is not exposed", `env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.hostname}}}]`, "env[0].valueFrom.fieldRef.fieldPath"},
		{"a Secret without a key", `env: [{name: A, valueFrom: {secretKeyRef: {name: a}}}]`, "env[0].valueFrom.secretKeyRef.key"},
		{"a resource without its kind", `env: [{name: A, valueFrom: {resourceFieldRef: {resource: cpu}}}]`, "env[0].valueFrom.resourceFieldRef.resource"},
		{"whole sources", `envFrom: [{}, {secretRef: {}}, {configMapRef: {name: a}}]`, "envFrom[0] envFrom[1].secretRef.name"},
	})
}

func TestResources(t *testing.T) {
	checkFaults(t, "spec.pod.resources", []fault{
		{"equal in other units", `requests: {cpu: 3000m, memory: 2.5Gi}, limits: {cpu: 3, memory: 2560Mi}`, ""},
		{"a request above its limit", `requests: {memory: 1Gi}, limits: {memory: 1G}`, "requests[memory] | above the limit of 1G"},
		{"thousandths of a byte", `limits: {memory: 512m}`, "limits[memory] | Mi"},
		{"a negative amount", `requests: {cpu: -1}`, "requests[cpu]"},
		{"an absurd exponent", `requests: {cpu: "1e999999999"}, limits: {cpu: 1}`, "requests[cpu]"},
		{"a misspelt name", `requests: {mem: 1Gi}`, "requests[mem]"},
		{"a device without a limit", `requests: {example.com/gpu: 1}`, "requests[example.com/gpu]"},
		{"huge pages", `limits: {hugepages-2Mi: 1Gi, memory: 1Gi}`, ""},
	})
}

func manyKeys(count int, prefix string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s%d: v, ", prefix, i)
	}
	return text.String()
}

func TestPodVolumesAndSecurity(t *testing.T) {
	checkFaults(t, "spec.pod", []fault{
		{"two parts of one volume", `volumes: [{name: a, emptyDir: {}}], volumeMounts: [{name: a, mountPath: /a, subPath: a}, {name: a, mountPath: /b, subPath: b}]`, ""},
		{"a larger /tmp", `volumes: [{name: a, emptyDir: {}}], volumeMounts: [{name: a, mountPath: /tmp}]`, ""},
		{"a reserved name", `volumes: [{name: podwright-a}]`, "volumes[0].name | reserved"},
		{"a PVC's name", `volumes: [{name: data}]`, "volumes[0].name"},
		{"two sources", `volumes: [{name: a, emptyDir: {}, secret: {secretName: a}}]`, "volumes[0]"},
		{"a decimal mode", `volumes: [{name: a, secret: {secretName: a, defaultMode: 644}}]`, "volumes[0].secret.defaultMode | 420"},
		{"an item outside", `volumes: [{name: a, projected: {sources: [{configMap: {name: a, items: [{key: a, path: ../a}]}}]}}]`,
			"volumes[0].projected.sources[0].configMap.items[0].path"},
		{"a PVC without a name", `volumes: [{name: a, persistentVolumeClaim: {claimName: ""}}]`, "volumes[0].persistentVolumeClaim.claimName"},
		{"an unknown volume, reported once", `volumeMounts: [{name: a, mountPath: /a}]`, "volumeMounts[0].name"},
		{"two volumes on one path", `volumes: [{name: a}], volumeMounts: [{name: a, mountPath: /data}]`, `volumeMounts[0].mountPath | "data"`},
		{"bad paths", `volumeMounts: [{name: data, mountPath: a}, {name: data, mountPath: /a/../b}, {name: data, mountPath: "/c\n"}, {name: data, mountPath: /, subPath: /a}]`,
			"volumeMounts[0].mountPath volumeMounts[1].mountPath volumeMounts[2].mountPath volumeMounts[3].mountPath volumeMounts[3].subPath"},
		{"root under the default", `securityContext: {runAsUser: 0}`, "securityContext.runAsUser | runAsNonRoot: false"},
		{"privileged under the default", `containerSecurityContext: {privileged: true}`, "containerSecurityContext.privileged | allowPrivilegeEscalation"},
		{"privileged on purpose", `containerSecurityContext: {privileged: true, allowPrivilegeEscalation: true}`, ""},
		{"the same by a capability", `containerSecurityContext: {capabilities: {add: [CAP_SYS_ADMIN]}}`, "containerSecurityContext.capabilities.add"},
		{"a mount that needs privilege", `volumeMounts: [{name: data, mountPath: /a, mountPropagation: Bidirectional}]`, "volumeMounts[0].mountPropagation"},
		{"too many labels", `labels: {` + manyKeys(6000, "k") + `}`, "labels"},
		{"labels whose keys cannot be listed", `labels: {` + manyKeys(1000, strings.Repeat("k", 250)+"/k") + `}`, "labels | lists its keys"},
		{"root on purpose", `securityContext: {runAsUser: 0, runAsNonRoot: false}`, ""},
		{"IDs out of range", `securityContext: {fsGroup: -1}, containerSecurityContext: {runAsUser: 4294967296}`, "securityContext.fsGroup containerSecurityContext.runAsUser"},
		{"a profile without its file", `securityContext: {seccompProfile: {type: Localhost}}`, "securityContext.seccompProfile.localhostProfile"},
		{"pull settings", `imagePullSecrets: [{name: a}, {name: a}], imagePullPolicy: always`, "imagePullSecrets[1].name imagePullPolicy"},
		{"a negative grace period", `terminationGracePeriodSeconds: -1`, "terminationGracePeriodSeconds"},
		{"timings for a probe that the engine lacks", `probes: {liveness: {periodSeconds: 5}}`, "probes.liveness"},
		{"a negative timing", `probes: {startup: {failureThreshold: -1}}`, "probes.startup.failureThreshold probes.startup"},
		{"an init container without an image", `initContainers: [{name: a}]`, "initContainers[0].image"},
		{"an init container called like the main one", `initContainers: [{name: database, image: a}]`, "initContainers[0].name"},
		{"an init container with a probe", `initContainers: [{name: a, image: a, readinessProbe: {exec: {command: [a]}}}]`, "initContainers[0]"},
	})
}

func TestScheduling(t *testing.T) {
	const required, preferred = "requiredDuringSchedulingIgnoredDuringExecution", "preferredDuringSchedulingIgnoredDuringExecution"
	const zone = `{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}`
	checkFaults(t, "spec.pod", []fault{
		{"a node selector's value", `nodeSelector: {disk: very fast}`, "nodeSelector[disk]"},
		{"tolerating everything", `tolerations: [{operator: Exists}]`, ""},
		{"a toleration without a key", `tolerations: [{value: a}]`, "tolerations[0].operator"},
		{"Exists with a value", `tolerations: [{key: a, operator: Exists, value: a}]`, "tolerations[0].value"},
		{"seconds without NoExecute", `tolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 5}]`, "tolerations[0].effect"},
		{"an empty constraint", `topologySpreadConstraints: [{}]`,
			"topologySpreadConstraints[0].maxSkew topologySpreadConstraints[0].topologyKey topologySpreadConstraints[0].whenUnsatisfiable"},
		{"a constraint twice", `topologySpreadConstraints: [` + zone + `, ` + zone + `]`, "topologySpreadConstraints[1].topologyKey"},
		{"In without values", `affinity: {nodeAffinity: {` + required + `: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}]}}}`,
			"affinity.nodeAffinity." + required + ".nodeSelectorTerms[0].matchExpressions[0].values"},
		{"no weight", `affinity: {podAntiAffinity: {` + preferred + `: [{podAffinityTerm: {topologyKey: a}}]}}`, "affinity.podAntiAffinity." + preferred + "[0].weight"},
		{"no topology", `affinity: {podAffinity: {` + required + `: [{}]}}`, "affinity.podAffinity." + required + "[0].topologyKey"},
	})
}

func TestSidecars(t *testing.T) {
	var cases []fault
	for _, c := range []fault{
		{"no image", `container: {name: a}`, ".container.image"},
		{"port -1", `container: {name: a, image: a, ports: [{containerPort: -1}]}`, ".container.ports[0].containerPort"},
		{"a long port name", `container: {name: a, image: a, ports: [{name: prometheus-metrics, containerPort: 1}]}`, ".container.ports[0].name"},
		{"the engine's port name", `container: {name: a, image: a, ports: [{name: client, containerPort: 1}]}`, ".container.ports[0].name"},
		{"the engine's port", `container: {name: a, image: a, ports: [{containerPort: 7000}]}`, ".container.ports[0].containerPort"},
		{"the engine's port over UDP", `container: {name: a, image: a, ports: [{containerPort: 7000, protocol: UDP}]}`, ""},
		{"the main container's name", `container: {name: database, image: a}`, ".container.name"},
		{"that name in a task", `container: {name: database, image: a}, tasks: [{name: backup}]`, ".container.name | backup task"},
		{"its own POD_NAME", `container: {name: a, image: a, env: [{name: POD_NAME}]}`, ""},
		{"a probe with no action", `container: {name: a, image: a, startupProbe: {}}`, ".container.startupProbe"},
		{"a quoted port", `container: {name: a, image: a, livenessProbe: {tcpSocket: {port: "80"}}}`, ".container.livenessProbe.tcpSocket.port | without quotes"},
		{"another container's port", `container: {name: a, image: a, livenessProbe: {httpGet: {port: client}}}`, ".container.livenessProbe.httpGet.port"},
		{"two successes to live", `container: {name: a, image: a, livenessProbe: {grpc: {port: 1}, successThreshold: 2}}`, ".container.livenessProbe.successThreshold"},
		{"an empty hook", `container: {name: a, image: a, lifecycle: {preStop: {exec: {}}}}`, ".container.lifecycle.preStop.exec.command"},
		{"an inherited mount again", `container: {name: a, image: a, volumeMounts: [{name: data, mountPath: /data}]}, inheritMounts: true`, ""},
		{"another volume on an inherited path", `container: {name: a, image: a, volumeMounts: [{name: podwright-tmp, mountPath: /data}]}, inheritMounts: true`,
			".container.volumeMounts[0].mountPath"},
		{"certificates without TLS", `container: {name: a, image: a, volumeMounts: [{name: podwright-tls, mountPath: /a}]}`, ".container.volumeMounts[0].name"},
		{"a PVC in a task without PVCs", `container: {name: a, image: a, volumeMounts: [{name: data, mountPath: /a}]}, tasks: [{name: backup}]`,
			".container.volumeMounts[0].name | backup task"},
		{"a PVC in a task with PVCs", `container: {name: a, image: a, volumeMounts: [{name: data, mountPath: /a}]}, tasks: [{name: restore}]`, ""},
		{"sharing a PVC's name", `container: {name: a, image: a}, shared: [{name: data, mountPath: /a}]`, ".shared[0].name"},
		{"sharing over the data", `container: {name: a, image: a}, shared: [{name: a, mountPath: /data}]`, ".shared[0].mountPath"},
		{"an unknown task", `container: {name: a, image: a}, tasks: [{name: dump}]`, ".tasks[0].name"},
		{"a task twice", `container: {name: a, image: a}, tasks: [{name: backup}, {name: backup}]`, ".tasks[1].name"},
	} {
		if c.want != "" {
			c.want = "sidecars[0]" + c.want
		}
		cases = append(cases, fault{c.reason, "sidecars: [{" + c.change + "}]", c.want})
	}
	const a, b, shared = `container: {name: a, image: a}`, `container: {name: b, image: a}`, `shared: [{name: s, mountPath: /s}]`
	checkFaults(t, "spec", append(cases,
		fault{"one name twice", `sidecars: [{` + a + `}, {` + a + `}]`, "sidecars[1].container.name"},
		fault{"one name in different Pods", `sidecars: [{` + a + `}, {` + a + `, tasks: [{name: backup}]}]`, ""},
		fault{"two that share one volume", `sidecars: [{` + a + `, ` + shared + `}, {` + b + `, ` + shared + `}]`, ""},
	))
}
