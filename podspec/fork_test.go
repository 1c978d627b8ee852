package podspec_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/podspec"
)

const runningOperator = `
metadata:
  name: operator-5d9c-x7k2p
  namespace: system
  uid: u
  labels: {app: operator, pod-template-hash: 5d9c}
  annotations: {openshift.io/scc: restricted-v2}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: operator-5d9c, uid: r}]
spec:
  nodeName: node-1
  hostname: operator-0
  priority: 1000
  priorityClassName: high
  preemptionPolicy: PreemptLowerPriority
  serviceAccountName: operator
  serviceAccount: operator
  securityContext: {runAsNonRoot: true, fsGroup: 1000450000}
  ephemeralContainers: [{name: debug}]
  initContainers:
  - {name: plugins, volumeMounts: [{name: operator-token-abcde, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}, {name: plugins, mountPath: /out}]}
  containers:
  - {name: manager-proxy, volumeMounts: [{name: proxy-tls, mountPath: /tls}]}
  - name: manager
    image: operator:1
    args: [--verbose]
    env: [{name: MODE, value: operator}, {name: PODWRIGHT_REPOSITORY_ACCESS_KEY, value: old}]
    ports: [{containerPort: 80, hostPort: 80}]
    livenessProbe: {tcpSocket: {port: 80}}
    resources: {limits: {memory: 4Gi}}
    securityContext: {runAsUser: 1000450000}
    volumeMounts:
    - {name: kube-api-access-x7k2p, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}
    - {name: cloud-token, mountPath: /cloud}
    - {name: podwright-repository-ca, mountPath: /podwright/repository-ca}
  volumes:
  - {name: kube-api-access-x7k2p, projected: {sources: [{serviceAccountToken: {path: token}}]}}
  - {name: operator-token-abcde, secret: {secretName: operator-token-abcde}}
  - {name: cloud-token, projected: {sources: [{serviceAccountToken: {path: token, audience: cloud}}]}}
  - {name: plugins, emptyDir: {}}
  - {name: proxy-tls, secret: {secretName: proxy}}
  - {name: podwright-repository-ca, secret: {secretName: old}}
status: {phase: Running}
`

func TestForkDropsTheRunningInstance(t *testing.T) {
	const helperText = `
container: manager
name: backups-nfs
namespace: store
serviceAccountName: backups
env: [{name: MODE, value: serve $(PODWRIGHT_REPOSITORY_TYPE)}]
args: [--dir=$(PODWRIGHT_REPOSITORY_PATH)]
labels: {team: blue, podwright.dev/component: member}
annotations: {note: x}
location: {volume: {nfs: {server: nfs.example, path: /export}, path: shop}}`
	parent, helper := fromYAML[corev1.Pod](t, runningOperator), fromYAML[podspec.Helper](t, helperText)
	got, err := podspec.Fork(parent, *helper)
	if err != nil {
		t.Fatal(err)
	}
	wantYAML(t, *got, `
apiVersion: v1
kind: Pod
metadata:
  name: backups-nfs
  namespace: store
  labels: {team: blue, podwright.dev/component: helper, app.kubernetes.io/instance: backups-nfs, app.kubernetes.io/managed-by: podwright}
  annotations: {note: x}
spec:
  priorityClassName: high
  serviceAccountName: backups
  serviceAccount: backups
  securityContext: {runAsNonRoot: true}
  initContainers: [{name: plugins, volumeMounts: [{name: plugins, mountPath: /out}]}]
  containers:
  - name: manager
    image: operator:1
    args: [--verbose, --dir=$(PODWRIGHT_REPOSITORY_PATH)]
    env:
    - {name: PODWRIGHT_REPOSITORY_TYPE, value: volume}
    - {name: MODE, value: serve $(PODWRIGHT_REPOSITORY_TYPE)}
    - {name: PODWRIGHT_REPOSITORY_PATH, value: /podwright/repository/shop}
    ports: [{containerPort: 80}]
    resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 128Mi}}
    securityContext: {}
    volumeMounts: [{name: cloud-token, mountPath: /cloud}, {name: podwright-repository, mountPath: /podwright/repository}]
  volumes:
  - {name: cloud-token, projected: {sources: [{serviceAccountToken: {path: token, audience: cloud}}]}}
  - {name: plugins, emptyDir: {}}
  - {name: podwright-repository, nfs: {server: nfs.example, path: /export}}`)
	wantYAML(t, *parent, runningOperator)
	wantYAML(t, *helper, helperText)
}

func TestForkDefaultsToTheParent(t *testing.T) {
	parent := fromYAML[corev1.Pod](t, runningOperator)
	got, err := podspec.Fork(parent, podspec.Helper{Container: "manager", Name: "h", Resources: &corev1.ResourceRequirements{}})
	if err != nil {
		t.Fatal(err)
	}
	wantYAML(t, []string{got.Namespace, got.Spec.ServiceAccountName, got.Spec.DeprecatedServiceAccount}, "[system, operator, operator]")
	wantYAML(t, *got.Spec.SecurityContext, "{runAsNonRoot: true, fsGroup: 1000450000}")
	wantYAML(t, got.Spec.Containers[0].Resources, "{}")
}

func TestForkTakesAnOwnerAndAManager(t *testing.T) {
	const owner = "{apiVersion: example.com/v1, kind: Store, name: shop, uid: a}"
	got, err := podspec.Fork(fromYAML[corev1.Pod](t, runningOperator), *fromYAML[podspec.Helper](t, "{container: manager, name: h, managedBy: shop-operator, owner: "+owner+"}"))
	if err != nil {
		t.Fatal(err)
	}
	wantYAML(t, got.OwnerReferences, "["+owner+"]")
	wantYAML(t, got.Labels["app.kubernetes.io/managed-by"], "shop-operator")
}

func TestForkFaults(t *testing.T) {
	const valid = "container: manager, name: h, "
	for helper, path := range map[string]string{
		"container: manage, name: h":                                "container",
		"container: manager":                                        "name",
		valid + "namespace: A":                                      "namespace",
		valid + "serviceAccountName: a_":                            "serviceAccountName",
		valid + "env: [{name: a=b}]":                                "env[0].name",
		valid + "labels: {a: b c}":                                  "labels",
		valid + "managedBy: a b":                                    "managedBy",
		valid + "owner: {apiVersion: a/v1, kind: A, name: a}":       "owner.uid",
		valid + "labelDomain: a/b":                                  "labelDomain",
		valid + "resources: {requests: {cpu: 2}, limits: {cpu: 1}}": "resources.requests[cpu]",
		valid + "location: {volume: {size: 1Gi}}":                   "location.volume.size",
		valid + "location: {s3: {secretName: s}}":                   "location.s3.bucket",
	} {
		_, err := podspec.Fork(fromYAML[corev1.Pod](t, runningOperator), *fromYAML[podspec.Helper](t, "{"+helper+"}"))
		wantFault(t, err, path)
	}
	_, err := podspec.Fork(nil, podspec.Helper{})
	wantFault(t, err, "parent")
}
