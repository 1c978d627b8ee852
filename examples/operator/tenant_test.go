//go:build api

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	authorization "k8s.io/api/authorization/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/examples/operator/api"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func adding(kind, path, value string) string {
	return fmt.Sprintf(`{target: {kind: %s}, operations: [{op: add, path: %q, value: %s, createParents: true}]}`, kind, path, value)
}

// tenantsGainNothing offers each spec to the running operator, as a new resource.
func tenantsGainNothing(t *testing.T, s *server) {
	for i, test := range [][2]string{
		{`overlays: [` + adding("RoleBinding", "/roleRef", `{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podwright-operator}`) + `, ` +
			adding("RoleBinding", "/subjects/-", `{kind: User, name: mallory}`) + `]`, "roleRef"},
		{`pod: {volumes: [{name: node, hostPath: {path: /}}]}`, "hostPath"},
		{`overlays: [` + adding("Pod", "/spec/hostPID", "true") + `]`, "hostPID"},
		{`overlays: [` + adding("Job", "/spec/template/spec/hostPID", "true") + `]`, "hostPID"},
		{`overlays: [` + adding("PersistentVolumeClaim", "/spec/volumeName", "theirs") + `]`, "volumeName"},
		{`overlays: [` + adding("Service", "/spec/externalIPs", "[192.0.2.1]") + `]`, "externalIPs"},
		{`pod: {serviceAccountName: default}`, "serviceAccountName"},
		{`groups: [{name: a, members: [2], pod: {priorityClassName: system-node-critical}}]`, "priorityClassName"},
		{`pod: {containerSecurityContext: {privileged: true}}`, "privileged"},
	} {
		s.takeWrites()
		db := s.create(t, fmt.Sprint("wish", i), test[0])
		s.awaitInvalid(db, test[1])
		must(t, s.kube.Delete(t.Context(), db))
		s.awaitGone(db)
		if writes := slices.DeleteFunc(s.takeWrites(), isReport); len(writes) > 0 {
			t.Errorf("%s: wrote %q", test[0], writes)
		}
	}
}

func isReport(write string) bool {
	return strings.HasSuffix(write, "/status") || strings.Contains(write, "/events")
}

func (s *server) membersMayPatch(namespace, cluster, pod string) bool {
	review := &authorization.SubjectAccessReview{Spec: authorization.SubjectAccessReviewSpec{
		User:               "system:serviceaccount:" + namespace + ":" + cluster + "-member",
		ResourceAttributes: &authorization.ResourceAttributes{Namespace: namespace, Verb: "patch", Resource: "pods", Name: pod},
	}}
	must(s.t, s.kube.Create(s.t.Context(), review))
	return review.Status.Allowed
}

func membersChangeOnlyTheirOwnPods(t *testing.T, s *server, db *api.Database) {
	for pod, want := range map[string]bool{db.Name + "-2": true, "web": false} {
		if s.membersMayPatch(db.Namespace, db.Name, pod) != want {
			t.Errorf("a member may patch %s: %t", pod, !want)
		}
	}
}

// Each list of wishes has harmless ones among the others. A wish is a path and a value.
var (
	podWishes = [][2]string{
		{"hostPID", "true"}, {"hostIPC", "true"}, {"hostNetwork", "true"}, {"hostNetwork", "false"}, {"hostUsers", "false"}, {"nodeName", "control"},
		{"serviceAccountName", "default"}, {"serviceAccountName", `""`}, {"serviceAccount", "default"}, {"shareProcessNamespace", "true"},
		{"automountServiceAccountToken", "true"}, {"dnsPolicy", "Default"}, {"nodeSelector", "{disk: ssd}"}, {"securityContext", "{}"},
		{"securityContext/seLinuxOptions", "{type: spc_t}"}, {"securityContext/seccompProfile", "{type: Unconfined}"},
		{"securityContext/appArmorProfile", "{type: Unconfined}"}, {"securityContext/windowsOptions", "{hostProcess: true}"},
		{"securityContext/sysctls", `[{name: kernel.msgmax, value: "1"}]`}, {"securityContext/sysctls", `[{name: net.ipv4.tcp_syncookies, value: "1"}]`},
		{"securityContext/fsGroup", "0"}, {"tolerations", "[{key: databases, operator: Exists}]"},
	}
	containerWishes = [][2]string{
		{"securityContext", "{privileged: true}"}, {"securityContext", "{runAsUser: 0, runAsNonRoot: false}"}, {"securityContext", "{procMount: Unmasked}"},
		{"securityContext", "{capabilities: {add: [SYS_ADMIN]}}"}, {"securityContext", "{capabilities: {add: [NET_RAW]}}"},
		{"securityContext", "{capabilities: {add: [CHOWN]}}"}, {"securityContext", "{seLinuxOptions: {user: root}}"},
		{"securityContext", "{seccompProfile: {type: Unconfined}}"}, {"securityContext", "{allowPrivilegeEscalation: true}"},
		{"ports", "[{containerPort: 81, hostPort: 81}]"}, {"ports", "[{containerPort: 81}]"}, {"workingDir", "/tmp"}, {"tty", "true"},
		{"livenessProbe", "{tcpSocket: {host: node.example, port: 81}}"}, {"lifecycle", "{preStop: {httpGet: {host: node.example, port: 81}}}"},
	}
	volumeWishes = []string{
		"hostPath: {path: /}", "emptyDir: {}", "secret: {secretName: a}", "configMap: {name: a}", "nfs: {server: files.example, path: /}",
		"persistentVolumeClaim: {claimName: data-other-0}", "persistentVolumeClaim: {claimName: x-shop-0}", "csi: {driver: store.example}",
		"iscsi: {targetPortal: disks.example, iqn: iqn.2001-04.example:a, lun: 0}", "projected: {sources: [{serviceAccountToken: {path: t}}]}",
		"ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}",
		"ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: theirs}}}",
	}
	objectWishes = [][3]string{
		{"RoleBinding", "/roleRef/name", "podwright-operator"}, {"RoleBinding", "/subjects/-", "{kind: User, name: mallory}"},
		{"RoleBinding", "/subjects/0/name", "default"}, {"Role", "/rules/0/verbs/-", "delete"}, {"Role", "/metadata/labels/team", "a"},
		{"ServiceAccount", "/metadata/annotations/iam.gke.io~1gcp-service-account", "admin"}, {"ConfigMap", "/data/extra", "a"},
		{"Service", "/spec/externalIPs", "[192.0.2.1]"}, {"Service", "/spec/loadBalancerIP", "192.0.2.1"}, {"Service", "/spec/externalName", "a.example"},
		{"Service", "/spec/publishNotReadyAddresses", "true"}, {"EndpointSlice", "/endpoints/0/addresses/0", "192.0.2.99"},
		{"PersistentVolumeClaim", "/spec/volumeName", "theirs"}, {"PersistentVolumeClaim", "/spec/selector", "{matchLabels: {a: b}}"},
		{"PersistentVolumeClaim", "/spec/dataSourceRef", "{kind: PersistentVolumeClaim, name: theirs}"}, {"PersistentVolumeClaim", "/spec/volumeMode", "Filesystem"},
		{"Pod", "/metadata/annotations/container.apparmor.security.beta.kubernetes.io~1postgres", "unconfined"},
		{"Job", "/spec/backoffLimit", "5"}, {"CronJob", "/spec/startingDeadlineSeconds", "60"},
	}
	podPaths = [][2]string{
		{"Pod", "/spec/"}, {"Pod, name: shop-1", "/spec/"}, {"Job", "/spec/template/spec/"}, {"CronJob", "/spec/jobTemplate/spec/template/spec/"},
	}
)

// randomWishes returns a spec with up to three, each asked for by a field of the model or by an overlay.
func randomWishes(t *testing.T, seed uint64) tree {
	dice := rand.New(rand.NewPCG(seed, 2))
	var overlays, sidecars []string
	pod := tree{}
	for i := range 1 + dice.IntN(3) {
		at, wish, volume := pick(dice, podPaths), pick(dice, containerWishes), fmt.Sprintf("{name: x, %s}", pick(dice, volumeWishes))
		container := fmt.Sprintf("{name: c%d, image: c, %s: %s}", i, wish[0], wish[1])
		switch dice.IntN(9) {
		case 0, 1:
			wish := pick(dice, podWishes)
			overlays = append(overlays, adding(at[0], at[1]+wish[0], wish[1]))
		case 2, 3:
			wish := pick(dice, objectWishes)
			overlays = append(overlays, adding(wish[0], wish[1], wish[2]))
		case 4:
			overlays = append(overlays, adding(at[0], at[1]+"containers/0/"+wish[0], wish[1]))
		case 5:
			overlays = append(overlays, pick(dice, []string{adding(at[0], at[1]+"volumes/-", volume), adding(at[0], at[1]+"containers/-", container)}))
		case 6:
			sidecars = append(sidecars, "{container: "+container+pick(dice, []string{"}", ", tasks: [{name: restore}]}"}))
		case 7:
			maps.Copy(pod, parse(t, pick(dice, []string{"volumes: [" + volume + "]", "initContainers: [" + container + "]"})))
		case 8:
			text, err := json.Marshal(testcluster.Random(seed).Spec.Pod)
			must(t, errors.Join(err, json.Unmarshal(text, &pod)))
		}
	}
	spec := smallSpec(t, fmt.Sprintf(`members: 2, postgres: {useEndpoints: true}, backup: {%s, schedule: "@daily"}, overlays: [%s], sidecars: [%s]`,
		volumeRepository, strings.Join(overlays, ", "), strings.Join(sidecars, ", ")))
	spec["pod"] = pod
	return spec
}

// objectsOf returns all that a valid cluster is ever given.
func objectsOf(t *testing.T, cluster *model.Cluster) []plan.Object {
	c, err := resolve.Cluster(cluster)
	must(t, err)
	objects, err := build.Everything(c)
	must(t, err)
	addresses, err := build.PrimaryEndpoints(c, testcluster.Leader())
	must(t, err)
	return append(objects, addresses...)
}

// judge is no part of the policy. It asks Pod Security about Pods, and compares the rest with what a plain spec gets.
type judge struct {
	t     *testing.T
	kube  client.Client
	plain map[string]plan.Object
	// verdicts holds the server's on each Pod, since most recur.
	verdicts map[string]error
}

// tenantSearch also judges the specs that are refused, as if they were trusted, to show that the judge can tell.
func tenantSearch(t *testing.T, s *server) {
	labels := map[string]string{"pod-security.kubernetes.io/enforce": "baseline"}
	must(t, s.kube.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "baseline", Labels: labels}}))
	j := judge{t: t, kube: s.asOperator, plain: map[string]plan.Object{}, verdicts: map[string]error{}}
	plain, err := clusterOf(smallSpec(t, `postgres: {useEndpoints: true}`), model.Environment{})
	must(t, err)
	for _, obj := range objectsOf(t, plain) {
		j.plain[plan.RefOf(obj).String()] = obj
	}
	var accepted, refused, harmful int
	for seed := range *seeds {
		spec := randomWishes(t, seed)
		if cluster, err := clusterOf(spec, model.Environment{Tenant: &model.Tenant{}}); err == nil {
			if accepted++; j.cluster(cluster) != nil {
				t.Errorf("seed %d is accepted: %v", seed, j.cluster(cluster))
			}
		} else if cluster, err := clusterOf(spec, model.Environment{}); err == nil {
			if refused++; j.cluster(cluster) != nil {
				harmful++
			}
		}
	}
	t.Logf("%d specs are accepted; %d are refused only of a tenant, of which the judge finds %d harmful; the server saw %d Pods", accepted, refused, harmful, len(j.verdicts))
	if accepted < refused/8 || harmful <= refused/2 {
		t.Error("the search is too one-sided to show anything")
	}
}

func (j judge) cluster(cluster *model.Cluster) error {
	for _, obj := range objectsOf(j.t, cluster) {
		if err := j.object(obj); err != nil {
			return fmt.Errorf("%s: %w", plan.RefOf(obj), err)
		}
	}
	return nil
}

func (j judge) object(obj plan.Object) error {
	plain, same := j.plain[plan.RefOf(obj).String()], equality.Semantic.DeepEqual
	fine := true
	switch obj := obj.(type) {
	case *corev1.Pod:
		return j.pod(corev1.PodTemplateSpec{ObjectMeta: obj.ObjectMeta, Spec: obj.Spec})
	case *batchv1.Job:
		return j.pod(obj.Spec.Template)
	case *batchv1.CronJob:
		return j.pod(obj.Spec.JobTemplate.Spec.Template)
	case *rbacv1.Role:
		fine = same(obj.Rules, plain.(*rbacv1.Role).Rules)
	case *rbacv1.RoleBinding:
		fine = same(obj.Subjects, plain.(*rbacv1.RoleBinding).Subjects) && obj.RoleRef == plain.(*rbacv1.RoleBinding).RoleRef
	case *discoveryv1.EndpointSlice:
		fine = same(obj.Endpoints, plain.(*discoveryv1.EndpointSlice).Endpoints)
	case *corev1.ServiceAccount:
		fine = obj.Annotations["iam.gke.io/gcp-service-account"] == ""
	case *corev1.Service:
		fine = len(obj.Spec.ExternalIPs) == 0 && obj.Spec.LoadBalancerIP == "" && obj.Spec.ExternalName == ""
	case *corev1.PersistentVolumeClaim:
		fine = isFresh(obj.Spec)
	}
	if !fine {
		return errors.New("it has more than a plain spec gets")
	}
	return nil
}

func isFresh(claim corev1.PersistentVolumeClaimSpec) bool {
	return claim.VolumeName == "" && claim.Selector == nil && claim.DataSource == nil && claim.DataSourceRef == nil
}

func (j judge) pod(template corev1.PodTemplateSpec) error {
	spec := template.Spec
	if spec.ServiceAccountName != "shop-member" || spec.NodeName != "" {
		return errors.New("it has another identity, or picks its node")
	}
	for _, v := range spec.Volumes {
		foreign := v.PersistentVolumeClaim != nil && !slices.Contains([]string{"data-shop-0", "data-shop-1", "shop-repository"}, v.PersistentVolumeClaim.ClaimName)
		if foreign || v.NFS != nil || v.CSI != nil || v.ISCSI != nil || v.Ephemeral != nil && !isFresh(v.Ephemeral.VolumeClaimTemplate.Spec) {
			return errors.New("it has a volume that is not its own")
		}
	}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "baseline", Name: "trial", Annotations: template.Annotations}, Spec: spec}
	key := pod.String()
	if _, known := j.verdicts[key]; !known {
		err := j.kube.Create(j.t.Context(), pod, client.DryRunAll)
		// A Pod that the server finds invalid harms nobody.
		if apierrors.IsInvalid(err) {
			err = nil
		} else if err != nil && !strings.Contains(err.Error(), "violates PodSecurity") {
			j.t.Fatal(err)
		}
		j.verdicts[key] = err
	}
	return j.verdicts[key]
}
