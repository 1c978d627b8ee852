package podwright_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// edited returns a cluster with every kind of object, and with more fields in its spec. The rules are those for its tenant.
func edited(t *testing.T, fields, rules string) *model.Cluster {
	t.Helper()
	cluster := testcluster.WithTasks(testcluster.Custom(model.ByEndpoints))
	cluster.Engine.Rules = testcluster.Valkey().Engine.Rules
	err := errors.Join(yaml.UnmarshalStrict([]byte("{"+fields+"}"), &cluster.Spec), yaml.UnmarshalStrict([]byte(rules), &cluster.Environment.Tenant))
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func adding(kind, path, value string) string {
	return fmt.Sprintf(`overlays: [{target: {kind: %s}, operations: [{op: add, path: %q, value: %s, createParents: true}]}]`, kind, path, value)
}

func volumeOf(source string) string { return `pod: {volumes: [{name: x, ` + source + `}]}` }

func sidecarWith(fields string) string {
	return `sidecars: [{container: {name: x, image: x, ` + fields + `}}]`
}

func TestATenantGainsNothing(t *testing.T) {
	for _, test := range []struct{ fields, names, allowedBy string }{
		{adding("RoleBinding", "/roleRef", `{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: operator}`), "roleRef", ""},
		{adding("RoleBinding", "/subjects/-", `{kind: User, name: mallory}`), "subjects", ""},
		{adding("Role", "/rules/-", `{apiGroups: [""], resources: [secrets], verbs: [get]}`), "rules", ""},
		{adding("ServiceAccount", "/secrets", `[{name: token}]`), "secrets", ""},
		{adding("Pod", "/spec/hostPID", `true`), "hostPID", ""},
		{adding("Pod", "/spec/nodeName", `control`), "nodeName", ""},
		{adding("Pod", "/spec/schedulerName", `mine`), "schedulerName", ""},
		{adding("Pod", "/spec/runtimeClassName", `runc`), "runtimeClassName", "runtimeClasses: [runc]"},
		{adding("Pod", "/metadata/finalizers", `[example.com/stay]`), "finalizers", ""},
		{`overlays: [{target: {kind: Pod, name: shop-2}, operations: [{op: remove, path: /spec/serviceAccountName}]}]`, "serviceAccountName", "serviceAccounts: [default]"},
		{adding("Job", "/spec/template/spec/hostNetwork", `true`), "hostNetwork", ""},
		{adding("Job", "/spec/manualSelector", `true`), "manualSelector", ""},
		{adding("CronJob", "/spec/jobTemplate/spec/template/spec/hostIPC", `true`), "hostIPC", ""},
		{adding("PersistentVolumeClaim", "/spec/volumeName", `theirs`), "volumeName", ""},
		{adding("PersistentVolumeClaim", "/spec/dataSource", `{kind: PersistentVolumeClaim, name: theirs}`), "dataSource", ""},
		{adding("VolumeSnapshot", "/spec/source/persistentVolumeClaimName", `theirs`), "spec of VolumeSnapshot", ""},
		{adding("Service", "/spec/externalIPs", `[192.0.2.1]`), "externalIPs", ""},
		{adding("Service", "/spec/clusterIP", `192.0.2.1`), "clusterIP", ""},
		{adding("Service", "/spec/type", `ExternalName`), "spec.type", ""},
		{adding("EndpointSlice", "/endpoints/-", `{addresses: [192.0.2.1]}`), "endpoints", ""},
		{adding("EndpointSlice", "/metadata/labels/kubernetes.io~1service-name", `theirs`), "service-name", ""},
		{volumeOf(`hostPath: {path: /}`), "hostPath", ""},
		{volumeOf(`persistentVolumeClaim: {claimName: data-other-0}`), "persistentVolumeClaim", "claims: [data-other-*]"},
		{volumeOf(`ephemeral: {volumeClaimTemplate: {spec: {volumeName: theirs}}}`), "volumeName", ""},
		{volumeOf(`csi: {driver: store.example}`), "csi", "csiDrivers: [store.example]"},
		{`pod: {serviceAccountName: operator}`, "serviceAccountName", "serviceAccounts: [operator]"},
		{`pod: {priorityClassName: system-node-critical}`, "priorityClassName", "priorityClasses: ['*']"},
		{`pod: {tolerations: [{operator: Exists}]}`, "tolerations", "taints: ['*']"},
		{`pod: {securityContext: {sysctls: [{name: kernel.msgmax, value: "1"}]}}`, "sysctls", ""},
		{`pod: {securityContext: {seccompProfile: {type: Unconfined}}}`, "seccompProfile", ""},
		{`pod: {containerSecurityContext: {capabilities: {add: [NET_ADMIN]}}}`, "NET_ADMIN", ""},
		{`annotations: {eks.amazonaws.com/role-arn: admin}`, "role-arn", "keys: [eks.amazonaws.com/role-arn]"},
		{`jobs: {annotations: {container.apparmor.security.beta.kubernetes.io/database: unconfined}}`, "apparmor", ""},
		{sidecarWith(`securityContext: {privileged: true}`), "privileged", ""},
		{sidecarWith(`ports: [{containerPort: 1, hostPort: 1}]`), "hostPort", ""},
		{sidecarWith(`livenessProbe: {httpGet: {host: node.example, port: 1}}`), "httpGet.host", ""},
		{`restore: {enabled: true, id: 1, repository: {volume: {nfs: {server: files, path: /}}}}`, "nfs", "nfsServers: [files]"},
		{`bootstrap: {repository: {volume: {claimName: theirs}}}`, "persistentVolumeClaim", "claims: [theirs]"},
		{`bootstrap: {snapshot: {data: theirs}}`, "dataSource", "snapshots: [theirs]"},
	} {
		if err := podwright.Validate(edited(t, test.fields, "null")); err != nil {
			t.Errorf("%s is refused of a trusted spec: %v", test.fields, err)
		}
		cluster := edited(t, test.fields, "{}")
		_, planned := podwright.Next((&running{tb: t, cluster: cluster}).input())
		for _, err := range []error{podwright.Validate(cluster), planned} {
			var fault *field.Error
			if !errors.As(err, &fault) || !strings.Contains(fault.Detail, "a tenant may not") || !strings.Contains(fault.Detail, test.names) ||
				(fault.Field == "spec.overlays") != strings.HasPrefix(test.fields, "overlays") {
				t.Errorf("%s: got %v, want it to name %s", test.fields, err, test.names)
			}
		}
		if err := podwright.Validate(edited(t, test.fields, "{"+test.allowedBy+"}")); (err == nil) != (test.allowedBy != "") {
			t.Errorf("%s, under {%s}: got %v", test.fields, test.allowedBy, err)
		}
	}
}

func TestATenantKeepsToTheListedSecrets(t *testing.T) {
	for fields, allowed := range map[string]bool{
		``:                                       true,
		`tls: {secretName: shop-tls}`:            true,
		`secretName: token`:                      false,
		volumeOf(`secret: {secretName: token}`):  false,
		`pod: {imagePullSecrets: [{name: any}]}`: false,
		adding("ServiceAccount", "/imagePullSecrets", `[{name: any}]`):       false,
		adding("ServiceAccount", "/imagePullSecrets", `[{name: shop-s3}]`):   true,
		sidecarWith(`envFrom: [{secretRef: {name: token, optional: true}}]`): false,
	} {
		if err := podwright.Validate(edited(t, fields, `{secrets: [shop-s3, shop-tls]}`)); (err == nil) != allowed {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}

func TestAPresetLendsNoTrustToWhatItPassesOn(t *testing.T) {
	const following = `standby: {archive: other, repository: {volume: {claimName: theirs}}`
	for _, test := range []struct {
		fields  string
		options postgres.Options
		refusal string
	}{
		{`credentials: {superuser-password: {name: admin-token, key: token}}`, postgres.Options{Pooler: &postgres.Pooler{}}, `have "admin-token" listed`},
		{`credentials: {superuser-password: {name: ok, key: token}}`, postgres.Options{Pooler: &postgres.Pooler{}}, ""},
		{following + `}`, postgres.Options{}, `have "theirs" listed`},
		{following + `, takeOver: true}`, postgres.Options{}, `have "theirs" listed`},
		{`rollout: {restartID: ` + strings.Repeat("a", 1025) + `}`, postgres.Options{}, "spec.rollout.restartID: Too long"},
		{`rollout: {restartID: ` + strings.Repeat("é", 1024) + `}`, postgres.Options{}, ""},
		{`overlays: [` + strings.Repeat(`{operations: [{op: add, path: /metadata/labels/a, value: b}]}, `, 257) + `]`, postgres.Options{}, "spec.overlays: Too many"},
		{``, postgres.Options{HBA: slices.Repeat([]string{"host all all all reject"}, 1025)}, "engine.postgres.hba: Too many"},
	} {
		for _, rules := range []*model.Tenant{nil, {Secrets: []string{"ok"}}} {
			cluster := &model.Cluster{Name: "shop", Environment: model.Environment{Tenant: rules}}
			err := yaml.UnmarshalStrict([]byte(`{image: db, volumes: [{name: data, size: 1Gi}], `+test.fields+`}`), &cluster.Spec)
			if err != nil {
				t.Fatal(err)
			}
			if cluster.Engine, err = postgres.Engine(cluster, test.options); err == nil {
				err = podwright.Validate(cluster)
			}
			if refused := rules != nil && test.refusal != ""; (err != nil) != refused || refused && !strings.Contains(err.Error(), test.refusal) {
				t.Errorf("%.80s, under %v: got %.200v, want %q", test.fields, rules, err, test.refusal)
			}
		}
	}
}

func TestAnEndlessQuantityIsRefusedWhereverItComesFrom(t *testing.T) {
	const endless = `{"requests": {"cpu": "1e-1000000000"}}`
	overlaid := edited(t, adding("Pod", "/spec/containers/0/resources", endless), "null")
	listed := edited(t, "", "{}")
	listed.Engine.Objects = []model.Object{{JSON: []byte(`{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "pool"},
		"spec": {"template": {"spec": {"containers": [{"name": "a", "resources": ` + endless + `}]}}}}`)}}
	for path, cluster := range map[string]*model.Cluster{"spec.overlays[0]": overlaid, "engine.objects[0]": listed} {
		if err := podwright.Validate(cluster); err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), "resources.requests[cpu]") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestATenantHasWhatTheEngineAsksForAndNoMore(t *testing.T) {
	for path, allowed := range map[string]bool{"/dev/hugepages": true, "/": false} {
		cluster := edited(t, volumeOf(`hostPath: {path: `+path+`}`), "{}")
		cluster.Engine.Template.Spec.Volumes = []corev1.Volume{
			{Name: "pages", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/dev/hugepages"}}},
		}
		if err := podwright.Validate(cluster); (err == nil) != allowed {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

// If this fails after a builder has gained a field, add the field to internal/tenant, once it is known to be harmless.
func TestAnOrdinarySpecGivesATenantTheSameObjects(t *testing.T) {
	rules := &model.Tenant{ServiceAccounts: []string{"default"}, Claims: []string{"backups", "imports"}, Taints: []string{"*"}}
	for seed := range uint64(60) {
		for _, workload := range []podwright.Workload{podwright.Pods, podwright.StatefulSet} {
			options := podwright.Options{Workload: workload, LeaderService: testcluster.Leader()}
			want, wantErr := podwright.Render(testcluster.Random(seed), options)
			got, err := podwright.Render(testcluster.Random(seed, func(c *model.Cluster) { c.Environment.Tenant = rules }), options)
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, as %s: the objects differ: %v", seed, workload, err)
			}
		}
	}
}

func TestATenantsMemberDoesNotReturnAsAForbiddenPod(t *testing.T) {
	for _, rules := range []*model.Tenant{nil, {}} {
		r := recorded(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Pod.ServiceAccountName = "operator" }))
		r.cluster.Spec.Pod.ServiceAccountName, r.cluster.Environment.Tenant = "", rules
		r.remove("shop-1")
		result, err := podwright.Next(r.input())
		if err != nil {
			t.Fatal(err)
		}
		i := slices.IndexFunc(result.Actions, func(a plan.Action) bool { return a.Verb == plan.Create && a.Ref.Name == "shop-1" })
		if i < 0 || (result.Actions[i].Object.(*corev1.Pod).Spec.ServiceAccountName == "operator") != (rules == nil) {
			t.Errorf("under %v:\n%s", rules, result.Text())
		}
	}
}
