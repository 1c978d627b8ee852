package podwright_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// edited returns a cluster with every kind of object, and with more fields in its spec. The rules are those for its tenant.
func edited(t *testing.T, fields, rules string) *model.Cluster {
	t.Helper()
	cluster := testcluster.WithTasks(testcluster.Custom(model.ByEndpoints))
	cluster.Engine.Rules = []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"patch"}}}
	backup := cluster.Engine.Tasks[model.TaskBackup]
	backup.SecondRepository = true
	cluster.Engine.Tasks[model.TaskBackup] = backup
	err := errors.Join(yaml.UnmarshalStrict([]byte("{"+fields+"}"), &cluster.Spec), yaml.UnmarshalStrict([]byte(rules), &cluster.Environment.Tenant))
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func volumeOf(source string) string { return `pod: {volumes: [{name: x, ` + source + `}]}` }

// secondIn returns a second repository in S3. The rest must close the brace of s3.
func secondIn(rest string) string {
	return `backup: {secondRepository: {s3: {bucket: spare, ` + rest + `}}`
}

func TestATenantGainsNothing(t *testing.T) {
	for _, test := range []struct{ fields, names, allowedBy string }{
		{testcluster.Adding("RoleBinding", "/roleRef", `{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: operator}`), "roleRef", ""},
		{testcluster.Adding("RoleBinding", "/subjects/-", `{kind: User, name: mallory}`), "subjects", ""},
		{testcluster.Adding("Role", "/rules/-", `{apiGroups: [""], resources: [secrets], verbs: [get]}`), "rules", ""},
		{testcluster.Adding("ServiceAccount", "/secrets", `[{name: token}]`), "secrets", ""},
		{testcluster.Adding("Pod", "/spec/hostPID", `true`), "hostPID", ""},
		{testcluster.Adding("Pod", "/spec/nodeName", `control`), "nodeName", ""},
		{testcluster.Adding("Pod", "/spec/schedulerName", `mine`), "schedulerName", ""},
		{testcluster.Adding("Pod", "/spec/runtimeClassName", `runc`), "runtimeClassName", "runtimeClasses: [runc]"},
		{testcluster.Adding("Pod", "/metadata/finalizers", `[example.com/stay]`), "finalizers", ""},
		{`overlays: [{target: {kind: Pod, name: shop-2}, operations: [{op: remove, path: /spec/serviceAccountName}]}]`, "serviceAccountName", "serviceAccounts: [default]"},
		{testcluster.Adding("Job", "/spec/template/spec/hostNetwork", `true`), "hostNetwork", ""},
		{testcluster.Adding("Job", "/spec/manualSelector", `true`), "manualSelector", ""},
		{testcluster.Adding("CronJob", "/spec/jobTemplate/spec/template/spec/hostIPC", `true`), "hostIPC", ""},
		{testcluster.Adding("PersistentVolumeClaim", "/spec/volumeName", `theirs`), "volumeName", ""},
		{testcluster.Adding("PersistentVolumeClaim", "/spec/dataSource", `{kind: PersistentVolumeClaim, name: theirs}`), "dataSource", ""},
		{testcluster.Adding("VolumeSnapshot", "/spec/source/persistentVolumeClaimName", `theirs`), "spec of VolumeSnapshot", ""},
		{testcluster.Adding("Service", "/spec/externalIPs", `[192.0.2.1]`), "externalIPs", ""},
		{testcluster.Adding("Service", "/spec/clusterIP", `192.0.2.1`), "clusterIP", ""},
		{testcluster.Adding("Service", "/spec/type", `ExternalName`), "spec.type", ""},
		{testcluster.Adding("EndpointSlice", "/endpoints/-", `{addresses: [192.0.2.1]}`), "endpoints", ""},
		{testcluster.Adding("EndpointSlice", "/metadata/labels/kubernetes.io~1service-name", `theirs`), "service-name", ""},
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
		{testcluster.SidecarWith(`securityContext: {privileged: true}`), "privileged", ""},
		{testcluster.SidecarWith(`ports: [{containerPort: 1, hostPort: 1}]`), "hostPort", ""},
		{testcluster.SidecarWith(`livenessProbe: {httpGet: {host: node.example, port: 1}}`), "httpGet.host", ""},
		{`restore: {enabled: true, id: 1, repository: {volume: {nfs: {server: files, path: /}}}}`, "nfs", "nfsServers: [files]"},
		{`bootstrap: {repository: {volume: {claimName: theirs}}}`, "persistentVolumeClaim", "claims: [theirs]"},
		{`backup: {secondRepository: {volume: {claimName: theirs}}}`, "persistentVolumeClaim", "claims: [theirs]"},
		{`backup: {secondRepository: {volume: {nfs: {server: files, path: /}}}}`, "nfs", "nfsServers: [files]"},
		{`bootstrap: {snapshot: {data: theirs}}`, "dataSource", "snapshots: [theirs]"},
	} {
		if err := podwright.Validate(edited(t, test.fields, "null")); err != nil {
			t.Errorf("%s is refused of a trusted spec: %v", test.fields, err)
		}
		cluster := edited(t, test.fields, "{}")
		_, planned := podwright.Next(observing(t, cluster, nil))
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
		secondIn(`secretName: shop-s3}`):         true,
		secondIn(`secretName: token}`):           false,
		secondIn(`secretName: shop-s3, caSecretName: token}`):                            false,
		secondIn(`secretName: shop-s3}, encryptionKey: {name: token, key: a}`):           false,
		testcluster.Adding("ServiceAccount", "/imagePullSecrets", `[{name: any}]`):       false,
		testcluster.Adding("ServiceAccount", "/imagePullSecrets", `[{name: shop-s3}]`):   true,
		testcluster.SidecarWith(`envFrom: [{secretRef: {name: token, optional: true}}]`): false,
	} {
		if err := podwright.Validate(edited(t, fields, `{secrets: [shop-s3, shop-tls]}`)); (err == nil) != allowed {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}

func TestATenantGetsNoKeyThatSignsForACluster(t *testing.T) {
	for _, name := range []string{naming.Authority("other"), naming.Certificate("other"), naming.Authority("shop"), naming.Authority(strings.Repeat("long.", 12) + "name")} {
		for _, fields := range []string{
			volumeOf(`secret: {secretName: ` + name + `}`),
			volumeOf(`projected: {sources: [{secret: {name: ` + name + `, optional: true}}]}`),
			`tls: {secretName: ` + name + `, issuer: {name: mine}}`,
			testcluster.SidecarWith(`envFrom: [{secretRef: {name: ` + name + `}}]`),
			testcluster.Adding("Job", "/spec/template/spec/volumes/-", `{name: x, secret: {secretName: `+name+`}}`),
		} {
			for rules, allowed := range map[string]bool{`{}`: false, `{secrets: ["*"]}`: false, `{secrets: ["*", ` + name + `]}`: true, `null`: true} {
				if err := podwright.Validate(edited(t, fields, rules)); (err == nil) != allowed || !allowed && !strings.Contains(err.Error(), `have "`+name+`" listed`) {
					t.Errorf("%s, under %s: got %v", fields, rules, err)
				}
			}
		}
	}
	if err := podwright.Validate(edited(t, `tls: {}`, `{}`)); err != nil {
		t.Errorf("its own certificate is refused: %v", err)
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
	overlaid := edited(t, testcluster.Adding("Pod", "/spec/containers/0/resources", endless), "null")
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

func TestATenantsErrorNamesTheFieldAsItWasWritten(t *testing.T) {
	for fields, want := range map[string]string{
		`pod: {volumes: [{name: a, emptyDir: {}}, {name: h, hostPath: {path: /}}]}`: "spec.pod.volumes[1].hostPath",
		volumeOf(`persistentVolumeClaim: {claimName: data-other-0}`):                "spec.pod.volumes[0].persistentVolumeClaim",
		`pod: {serviceAccountName: operator}`:                                       "spec.pod.serviceAccountName",
		`pod: {tolerations: [{operator: Exists}]}`:                                  "spec.pod.tolerations",
		`pod: {containerSecurityContext: {capabilities: {add: [NET_ADMIN]}}}`:       "spec.pod.containerSecurityContext.capabilities.add",
		`annotations: {eks.amazonaws.com/role-arn: admin}`:                          "spec.annotations[eks.amazonaws.com/role-arn]",
		testcluster.SidecarWith(`securityContext: {privileged: true}`):              "spec.sidecars[0].container.securityContext.privileged",
		`bootstrap: {repository: {volume: {claimName: theirs}}}`:                    "spec.bootstrap.repository.volume.claimName",
		`secretName: token`: "spec.secretName",
	} {
		err := podwright.Validate(edited(t, fields, `{secrets: [shop-s3]}`))
		if got := new(field.Error); !errors.As(err, &got) || !strings.HasPrefix(got.Field, want) {
			t.Errorf("%s: got %v, want it at %s", fields, err, want)
		}
	}
}
