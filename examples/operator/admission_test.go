//go:build api

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/examples/operator/api"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

var seeds = flag.Uint64("seeds", 1000, "how many random specs each search tries")

const crdFile = "config/example.podwright.dev_databases.yaml"

// tree is a JSON object.
type tree = map[string]any

func parse(t *testing.T, fields string) tree {
	t.Helper()
	var parsed tree
	must(t, yaml.Unmarshal([]byte("{"+fields+"}"), &parsed))
	return parsed
}

// smallSpec returns a valid spec in which the given fields replace any of their name.
func smallSpec(t *testing.T, fields string) tree {
	t.Helper()
	spec := parse(t, `image: db, volumes: [{name: data, size: 1Gi}]`)
	maps.Copy(spec, parse(t, fields))
	return spec
}

func database(namespace, name string, spec tree) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: tree{
		"apiVersion": api.GroupVersion.String(), "kind": "Database", "metadata": tree{"name": name, "namespace": namespace}, "spec": spec,
	}}
}

// clusterOf returns the model of a spec, or the first thing that Go has against it.
func clusterOf(spec tree, environment model.Environment) (*model.Cluster, error) {
	text, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	db := &api.Database{ObjectMeta: metav1.ObjectMeta{Name: "shop", Namespace: "baseline"}}
	if err := json.Unmarshal(text, &db.Spec); err != nil {
		return nil, err
	}
	o := operator
	o.Environment, o.TrustSpecs = environment, environment.Tenant == nil
	cluster, err := o.Cluster(db)
	if err != nil {
		return nil, err
	}
	return cluster, podwright.Validate(cluster)
}

const volumeRepository = `repository: {volume: {size: 1Gi}}`

func TestAdmission(t *testing.T) {
	s := startServer(t)
	t.Run("bad specs stop", s.with(badSpecsStop))
	t.Run("what must not change cannot", s.with(whatMustNotChangeCannot))
	t.Run("the CRD leaves room", s.with(theCRDLeavesRoom))
	t.Run("random specs", s.with(randomSpecs))
	t.Run("random wishes of a tenant", s.with(tenantSearch))
}

func (s *server) with(test func(*testing.T, *server)) func(*testing.T) {
	return func(t *testing.T) { test(t, s) }
}

func badSpecsStop(t *testing.T, s *server) {
	for fields, path := range map[string]string{
		`image: ""`:                           "spec.image",
		`volumes: [{name: data, size: -1Gi}]`: "spec.volumes[0].size",
		`volumes: [{name: data, size: "10"}]`: "spec.volumes[0].size",
		`volumes: []`:                         "add the volume data",
		`backup: {repository: {s3: {bucket: a, secretName: a}, gcs: {bucket: a, secretName: a}}}`: "spec.backup.repository",
		`backup: {` + volumeRepository + `, schedule: "0 25 * * *"}`:                              "spec.backup.schedule",
		`services: {primary: {type: Banana}}`:                                                     "spec.services.primary.type",
		`services: {primary: {type: NodePort, nodePort: -1}}`:                                     "spec.services.primary.nodePort",
		`postgres: {port: -1}`:                            "spec.postgres.port",
		`restore: {enabled: true, id: 0, cluster: other}`: "spec.restore",
		`sidecars: [{container: {name: metrics}}]`:        "spec.sidecars",
	} {
		err := s.kube.Create(t.Context(), database("default", "bad", smallSpec(t, fields)), client.DryRunAll)
		if !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want a fault at %s", fields, err, path)
		}
	}
}

func whatMustNotChangeCannot(t *testing.T, s *server) {
	db := database("default", "kept", smallSpec(t, `backup: {`+volumeRepository+`}`))
	must(t, s.kube.Create(t.Context(), db))
	for fields, refusal := range map[string]string{
		`postgres: {useEndpoints: true}`:                                                "useEndpoints cannot change",
		`volumes: [{name: data, size: 1Gi}, {name: wal, size: 1Gi}]`:                    "cannot be added or removed",
		`volumes: [{name: other, size: 1Gi, mountPath: /other}]`:                        "add the volume data",
		`backup: {repository: {encryptionKey: {name: a, key: a}}}`:                      "stays encrypted",
		`backup: {repository: {encryptionKey: {name: a, key: a}}, archive: second}`:     "",
		`volumes: [{name: data, size: 2Gi}, {name: logs, size: 1Gi, mountPath: /logs}]`: "",
	} {
		patch, err := json.Marshal(tree{"spec": parse(t, fields)})
		must(t, err)
		err = s.kube.Patch(t.Context(), db.DeepCopy(), client.RawPatch(types.MergePatchType, patch), client.DryRunAll)
		if (err == nil) != (refusal == "") || !strings.Contains(fmt.Sprint(err), refusal) {
			t.Errorf("%s: got %v, want %q", fields, err, refusal)
		}
	}
}

// theCRDLeavesRoom installs a copy with an author's own rules, and with the annotation that a plain kubectl apply adds.
func theCRDLeavesRoom(t *testing.T, s *server) {
	crd := &apiextensions.CustomResourceDefinition{}
	readYAML(t, crdFile, crd)
	crd.Name, crd.Spec.Group = "databases.author.example", "author.example"
	root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	spec := root.Properties["spec"]
	spec.XValidations = append(spec.XValidations,
		apiextensions.ValidationRule{Rule: `oldSelf.volumes.all(o, self.volumes.exists(v, v.name == o.name))`},
		apiextensions.ValidationRule{Rule: `self.volumes.all(v, !has(v.storageClassName) || v.storageClassName.matches('^(fast|slow)-[a-z]+$'))`})
	root.Properties["spec"] = spec
	applied, err := json.Marshal(crd)
	must(t, err)
	crd.Annotations[corev1.LastAppliedConfigAnnotation] = string(applied)
	must(t, s.kube.Create(t.Context(), crd, client.DryRunAll))
}

func randomSpecs(t *testing.T, s *server) {
	var valid, broken, stopped int
	for seed := range *seeds {
		spec := randomSpec(t, seed)
		_, fault := clusterOf(spec, model.Environment{})
		err := s.kube.Create(t.Context(), database("default", "random", spec), client.DryRunAll)
		switch {
		case fault == nil:
			if valid++; err != nil {
				t.Errorf("seed %d: Go accepts the spec, and the server says %v", seed, err)
			}
		case apierrors.IsInvalid(err):
			broken, stopped = broken+1, stopped+1
		default:
			must(t, err)
			broken++
		}
	}
	t.Logf("%d specs are valid; the CRD refuses %d of the %d broken ones, or %d%%", valid, stopped, broken, 100*stopped/max(broken, 1))
	if valid < broken/4 || stopped <= broken/2 {
		t.Error("want many valid specs, and most broken ones refused")
	}
}

// parts holds what testcluster.Random leaves out.
var parts = []string{
	`backup: {repository: {s3: {bucket: b, endpoint: "http://store:9000/", region: eu-1, path: /p, secretName: s, workloadIdentity: false}},
		archive: a, schedule: "0 3 * * 0", incrementalSchedule: "@daily", verifySchedule: "0 6 1 jan *", timeZone: Europe/Paris, keep: 2, keepDays: 3, requestID: r}`,
	`backup: {repository: {s3: {bucket: b, accessKey: {name: s, key: a}, secretKey: {name: s, key: b}}, encryptionKey: {name: s, key: c}}}`,
	`backup: {` + volumeRepository + `, secondRepository: {s3: {bucket: b, secretName: s}}, schedule: "@weekly", differentialSchedule: "@daily"}`,
	`backup: {repository: {gcs: {bucket: b, keyFile: {name: s, key: k}, caSecretName: ca}}}`,
	`backup: {repository: {volume: {nfs: {server: files, path: /a}, path: b}}}, bootstrap: {cluster: other, target: {immediate: true}}`,
	`backup: {` + volumeRepository + `}, restore: {enabled: true, id: 1, target: {time: "2030-03-04 14:06:07+09", exclusive: true, timeline: latest}}`,
	`restore: {enabled: false, id: 0, options: [--delta], target: {transaction: "7", backupID: b}}`,
	`restore: {enabled: true, id: 2, archive: a, repository: {azure: {account: a, container: c, secretName: s}}, target: {lsn: 0/3000060}}`,
	`bootstrap: {snapshot: {data: snap}}`,
	`primary: 1, claims: {whenScaled: Delete}, scaleOut: {method: Empty, keptClaims: Replace, snapshotClassName: c, backupID: b, retryID: r}`,
	`postgres: {port: 6432, database: shop, owner: clerk, maxFailoverLag: 16Mi, hba: ["host all all all scram-sha-256"], backupTool: pgbackrest,
		backupCompression: lz4, backupParallelism: 2, synchronous: {standbys: 1, preferAvailability: true}, timings: {ttlSeconds: 60, loopWaitSeconds: 5}}`,
}

// texts are right for some fields, and wrong for most.
var texts = []string{
	"", " ", "a", "A", "a.b", "a_b", "-a", "a-", "a/b", "/a", "/a/", "a//b", "..", "0", "07", "10", "-1Gi", "1Gi", "1e9", "a b", "two\nlines", "größe",
	"Banana", "NodePort", "LoadBalancer", "Local", "IPv6", "Always", "Delete", "backup", "postgres", "pg_a", "PODWRIGHT_A", "UTC", "Etc/GMT+5",
	"https://a", "https://a/b", "[::1]:9000", " 192.0.2.0/24 ", "::/0", "2030-03-04T05:06:07Z", "2030-03-04 05:06:07", "current", "FF/0",
	strings.Repeat("a", 63), strings.Repeat("a", 64), strings.Repeat("a", 253), strings.Repeat("a", 256),
}

var cronWords = []string{"*", "*", "*", "?", "0", "1", "06", "7", "12", "13", "23", "25", "31", "59", "60", "*/15", "1-5", "5-1", "1,3-4/02", "jan", "Mon-FRI", "x"}

// randomSpec changes up to two values of a valid spec. Each keeps its JSON type, or is removed.
func randomSpec(t *testing.T, seed uint64) tree {
	dice := rand.New(rand.NewPCG(seed, 1))
	spec := smallSpec(t, "")
	if dice.IntN(2) == 0 {
		text, err := json.Marshal(testcluster.Random(seed).Spec)
		must(t, err)
		must(t, json.Unmarshal(text, &spec))
	}
	maps.Copy(spec, parse(t, pick(dice, parts)))
	if dice.IntN(8) == 0 {
		words := make([]string, 5)
		for i := range words {
			words[i] = pick(dice, cronWords[:4+dice.IntN(len(cronWords)-3)])
		}
		spec["backup"] = parse(t, volumeRepository)
		spec["backup"].(tree)["schedule"] = strings.Join(words, pick(dice, []string{" ", "\t ", "\u00a0"}))
		return spec
	}
	for range dice.IntN(3) {
		pick(dice, changes(dice, spec))()
	}
	return spec
}

func pick[T any](dice *rand.Rand, choices []T) T { return choices[dice.IntN(len(choices))] }

// changes returns one way to change each field under an object.
func changes(dice *rand.Rand, object tree) []func() {
	var all []func()
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if dice.IntN(5) == 0 {
			all = append(all, func() { delete(object, key) })
		}
		all = append(all, changesOf(dice, object[key], func(value any) { object[key] = value })...)
	}
	return all
}

func changesOf(dice *rand.Rand, value any, set func(any)) []func() {
	var all []func()
	switch value := value.(type) {
	case tree:
		all = changes(dice, value)
	case []any:
		for i := range value {
			all = append(all, changesOf(dice, value[i], func(item any) { value[i] = item })...)
		}
	case string:
		all = append(all, func() { set(pick(dice, texts)) })
	case float64:
		all = append(all, func() { set(pick(dice, []float64{-1, 0, 1, 2, 80, 999, 1000, 1001, 8008, 65535, 65536})) })
	case bool:
		all = append(all, func() { set(!value) })
	}
	return all
}
