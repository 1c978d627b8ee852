package model_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
)

func TestSpec(t *testing.T) {
	checkFaults(t, "spec", []fault{
		{"no members", `members: 0`, "members"},
		{"too many members", `members: 1001`, "members | from 1 to 1000"},
		{"an image with a scheme", `image: "https://registry.example/a"`, "image"},
		{"a Secret's name", `secretName: A_b, tls: {secretName: A_b}`, "secretName tls.secretName"},
		{"retention is capitalised", `claims: {whenScaled: delete, whenDeleted: Keep}`, "claims.whenScaled claims.whenDeleted"},
		{"a negative primary", `primary: -1`, "primary"},
		{"a first member beyond the count is only a hint", `primary: 3`, ""},
		{"a setting's name on two lines", `config: {"a\nb": c}`, "config[a?b]"},
		{"NUL in a setting", `config: {a: "b\0"}`, "config[a] | NUL"},
		{"an overlay's faults come under the spec", `overlays: [{operations: []}]`, "overlays[0].operations"},
	})
	checkFaults(t, "spec", []fault{
		{"the last member", `primary: 2`, ""},
		{"beyond the default count", `primary: 3`, "primary | from 0 to 2"},
		{"beyond a given count", `members: 1, primary: 1`, "primary"},
	}, `engine.primary: {by: Caller}`)
}

func TestMaxSize(t *testing.T) {
	checkFaults(t, "spec", []fault{
		{"a limit above the size", `volumes: [{name: data, size: 1Gi, maxSize: 2Gi}]`, ""},
		{"one below it", `volumes: [{name: data, size: 2Gi, maxSize: 1Gi}]`, "volumes[0].maxSize | at least"},
	}, `engine.mounts: [{volume: data, path: /data, measured: true}]`)
}

func TestVolumes(t *testing.T) {
	const data = `{name: data, size: 1Gi}`
	checkFaults(t, "spec", []fault{
		{"the engine's volume is missing", `volumes: []`, `volumes | the engine needs the volume "data"`},
		{"an underscore", `volumes: [` + data + `, {name: data_, size: 1Gi, mountPath: /x}]`, "volumes[1].name"},
		{"a hyphen", `volumes: [` + data + `, {name: a-b, size: 1Gi, mountPath: /x}]`, ""},
		{"a reserved name", `volumes: [` + data + `, {name: podwright-tmp, size: 1Gi, mountPath: /x}]`, "volumes[1].name"},
		{"the usual name of another volume's PVC", `volumes: [{name: data, size: 1Gi, claimNames: [a-b-shop-1]}, {name: a-b, size: 1Gi, mountPath: /x}]`, "volumes[0].claimNames[0]"},
		{"60 characters", `volumes: [` + data + `, {name: ` + strings.Repeat("v", 60) + `, size: 1Gi, mountPath: /x}]`, "volumes[1].name"},
		{"twice", `volumes: [` + data + `, ` + data + `]`, "volumes[1].name"},
		{"no size", `volumes: [{name: data}]`, "volumes[0].size"},
		{"no unit", `volumes: [{name: data, size: 10}]`, "volumes[0].size | 10Gi"},
		{"thousandths", `volumes: [{name: data, size: 500m}]`, `volumes[0].size | "500m"`},
		{"a negative size", `volumes: [{name: data, size: -1Gi}]`, "volumes[0].size"},
		{"an absurd exponent", `volumes: [{name: data, size: "1e999999999"}]`, "volumes[0].size"},
		{"an empty class means none", `volumes: [{name: data, size: 1Gi, storageClassName: ""}]`, ""},
		{"a limit on a volume that nobody measures", `volumes: [{name: data, size: 1Gi, maxSize: 2Gi}]`, "volumes[0].maxSize"},
		{"a window with no time of day", `rollout: {window: {start: "@every 6h", duration: 1h}}`, "rollout.window.start"},
		{"a window in days", `rollout: {window: {start: "@daily", duration: 1d}}`, "rollout.window.duration"},
		{"a window in a zone's short name", `rollout: {window: {start: "@daily", duration: 1h, timeZone: PST}}`, "rollout.window.timeZone"},
		{"an abbreviated mode", `volumes: [{name: data, size: 1Gi, accessModes: [RWO]}]`, "volumes[0].accessModes[0]"},
		{"an exclusive mode", `volumes: [{name: data, size: 1Gi, accessModes: [ReadWriteOncePod, ReadWriteOnce]}]`, "volumes[0].accessModes"},
		{"a misspelt volume would stay empty", `volumes: [` + data + `, {name: logs, size: 1Gi}]`, `volumes[1].name | "log"`},
		{"a sidecar's own PVC", `volumes: [` + data + `, {name: x, size: 1Gi}], sidecars: [{container: {name: a, image: a, volumeMounts: [{name: x, mountPath: /x}]}}]`, ""},
		{"moving the engine's volume", `volumes: [{name: data, size: 1Gi, mountPath: /x}]`, "volumes[0].mountPath | at /data"},
		{"hiding the engine's volume", `volumes: [{name: x, size: 1Gi, mountPath: /data/}, ` + data + `]`, "volumes[0].mountPath"},
		{"a reserved path", `volumes: [` + data + `, {name: x, size: 1Gi, mountPath: //podwright/x}]`, "volumes[1].mountPath | reserved"},
		{"a path that only starts alike", `volumes: [` + data + `, {name: x, size: 1Gi, mountPath: /podwrights}]`, ""},
	})
	checkFaults(t, "spec", []fault{
		{"a tenant's hyphen", `volumes: [` + data + `, {name: a-b, size: 1Gi, mountPath: /x}]`, "volumes[1].name | another cluster"},
	}, `environment.tenant: {}`)
}

func TestLabelsAndAnnotations(t *testing.T) {
	large := strings.Repeat("x", 130<<10)
	checkFaults(t, "spec", []fault{
		{"the application's name", `labels: {app.kubernetes.io/name: storefront}`, ""},
		{"but not for PVCs", `kinds: {PersistentVolumeClaim: {labels: {app.kubernetes.io/name: a}}}`, "kinds[PersistentVolumeClaim].labels[app.kubernetes.io/name]"},
		{"any label in Podwright's domain", `labels: {podwright.dev/mine: a}`, "labels[podwright.dev/mine]"},
		{"other recommended labels", `labels: {app.kubernetes.io/part-of: storefront}`, ""},
		{"the role label", `pod: {labels: {podwright.dev/role: primary}}`, "pod.labels[podwright.dev/role] | reserved"},
		{"any key in the domain", `jobs: {annotations: {podwright.dev/mine: a}}`, "jobs.annotations[podwright.dev/mine]"},
		{"on a Service", `services: {replicas: {labels: {podwright.dev/cluster: a}}}`, "services.replicas.labels[podwright.dev/cluster]"},
		{"on a kind", `kinds: {Pod: {labels: {app.kubernetes.io/instance: a}}}`, "kinds[Pod].labels[app.kubernetes.io/instance]"},
		{"a kind that is never made", `kinds: {DaemonSet: {}, service: {}}`, "kinds[DaemonSet] kinds[service]"},
		{"a bad key and a bad value", `labels: {a/b/c: a, b: two words}`, "labels[a/b/c] labels[b]"},
		{"an annotation's prefix may have capitals", `annotations: {Example.com/a: two words}`, ""},
		{"large annotations on different objects", `pod: {annotations: {a: ` + large + `}}, jobs: {annotations: {a: ` + large + `}}`, ""},
		{"large annotations on one object", `annotations: {a: ` + large + `}, pod: {annotations: {b: ` + large + `}}`, "pod.annotations | bytes"},
	})
	checkFaults(t, "spec", []fault{
		{"the chosen domain is reserved", `labels: {db.example/role: a, podwright.dev/role: a}`, "labels[db.example/role]"},
		{"but for labels that Podwright does not use", `labels: {db.example/team: a, db.example/term: a}`, "labels[db.example/term]"},
		{"and not for annotations", `annotations: {db.example/team: a}`, "annotations[db.example/team]"},
	}, `environment.labelDomain: db.example`)
}

func TestServices(t *testing.T) {
	checkFaults(t, "spec.services.primary", []fault{
		{"a whole load balancer", `type: LoadBalancer, nodePort: 31555, loadBalancerClass: example.com/a, loadBalancerSourceRanges: ["2001:db8::/32"], externalTrafficPolicy: Local`, ""},
		{"an external name", `type: ExternalName`, "type"},
		{"headless and exposed", `type: NodePort, headless: true`, "headless"},
		{"options of other types", `nodePort: 31555, loadBalancerClass: a, loadBalancerSourceRanges: [192.0.2.0/24], externalTrafficPolicy: Local`,
			"nodePort loadBalancerClass loadBalancerSourceRanges externalTrafficPolicy"},
		{"a port out of range", `type: NodePort, nodePort: 70000`, "nodePort"},
		{"an address and an ambiguous network", `type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.7, 192.0.2.7/24]`, "loadBalancerSourceRanges[0] loadBalancerSourceRanges[1]"},
		{"a policy in lower case", `internalTrafficPolicy: local`, "internalTrafficPolicy"},
		{"two families on one stack", `ipFamilies: [IPv4, IPv6]`, "ipFamilyPolicy"},
		{"two families on two", `ipFamilies: [IPv6, IPv4], ipFamilyPolicy: PreferDualStack`, ""},
		{"one family twice", `ipFamilies: [IPv4, IPv4]`, "ipFamilies[1]"},
	})
	checkFaults(t, "", []fault{
		{"one node port for both", `spec.services: {primary: {type: NodePort, nodePort: 31555}, replicas: {type: NodePort, nodePort: 31555}}`, "spec.services.replicas.nodePort"},
		{"a headless leader", `{engine.primary: {by: Endpoints}, spec.services.primary: {headless: true}}`, "spec.services.primary.headless"},
	})
}

func TestInvalidUTF8IsRefusedAndNotEchoed(t *testing.T) {
	const secret = "hunter2\xff"
	c := cluster(t)
	c.Engine.Files = map[string]string{"a": secret}
	c.Spec.Annotations = map[string]string{"a": secret}
	c.Spec.Config = map[string]string{"a": secret}
	c.Spec.Pod.Env = []corev1.EnvVar{{Name: "A", Value: secret}}
	c.Spec.Pod.InitContainers = []corev1.Container{{Name: "a", Image: "a", Args: []string{secret}}}
	errs := model.Validate(c, nil)
	expect(t, errs, "UTF-8", "engine.files[a]", "spec.annotations[a]", "spec.config[a]", "spec.pod.env[0].value", "spec.pod.initContainers[0].args[0]")
	if text := errs.ToAggregate().Error(); strings.Contains(text, "hunter2") {
		t.Errorf("the value is in %s", text)
	}
}
