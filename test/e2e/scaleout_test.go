//go:build e2e

package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
	"github.com/podwright/podwright/volumes"
)

// What a data directory records of the backup that it was made from.
const (
	madeFromRepository = "pgBackRest"
	madeFromPrimary    = "pg_basebackup"
)

type scalingPostgres struct {
	*harness.Env
	loop *harness.Loop
	spec *model.Spec
	rows int
}

// TestPostgresScalesOut takes one cluster through every way in which a new member gets its data.
func TestPostgresScalesOut(t *testing.T) {
	e := harness.New(t)
	cluster := &model.Cluster{Name: "shop", Spec: model.Spec{
		Members: new(int32(1)),
		Image:   harness.NewImage(t),
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
		Backup:  &model.Backup{Repository: model.Location{Volume: &model.VolumeLocation{Size: new(resource.MustParse("2Gi"))}}},
	}}
	p := &scalingPostgres{Env: e, spec: &cluster.Spec}
	p.loop = e.NewLoop(cluster, func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, postgres.Options{}) })
	p.loop.Settle("one member and its first backup")
	p.sql("shop-0", "CREATE TABLE orders (id int PRIMARY KEY)")

	p.scale(3, "three members, by Backup")
	p.requireCloned(model.CloneBackup, madeFromRepository)

	before := p.claim("data-shop-2")
	p.scale(2, "two members")
	p.scale(3, "three members, one on its kept PVC")
	if after := p.claim("data-shop-2"); after.UID != before.UID {
		t.Fatal("the kept PVC was replaced, and the policy is Reuse")
	}

	p.spec.Claims.WhenScaled = model.Delete
	p.scale(1, "one member")
	p.spec.Claims.WhenScaled = model.Retain
	p.copyFrozen("shop-0", 1)
	p.scale(2, "a member on a crash-consistent copy of the primary")
	p.copyFrozen("shop-1", 2)
	p.scale(3, "a member on a crash-consistent copy of a replica")
	for _, pod := range []string{"shop-1", "shop-2"} {
		if origin := p.origin(pod); origin != "" {
			t.Fatalf("%s threw its copy away, and was made from %q", pod, origin)
		}
	}

	p.spec.ScaleOut.Method, p.spec.Claims.WhenScaled = model.CloneEmpty, model.Delete
	p.scale(1, "one member again")
	p.scale(3, "three members, by Empty")
	p.requireCloned(model.CloneEmpty, madeFromPrimary)
}

func (p *scalingPostgres) sql(pod, sql string) string {
	p.T.Helper()
	return p.Run(pod, "psql", "-XqAtw", "--command", sql)
}

func (p *scalingPostgres) awaitAnswer(pod, sql, want string) {
	p.T.Helper()
	p.Await(pod+" to answer "+sql+" with "+want, func() error {
		_, err := p.Exec(pod, "", "bash", "-c", `got=$(psql -XqAtw --command "$1"); echo "got $got" >&2; [[ $got == "$2" ]]`, "ask", sql, want)
		return err
	})
}

func (p *scalingPostgres) write() {
	p.T.Helper()
	p.sql(p.loop.Result.Primary, "INSERT INTO orders SELECT generate_series("+strconv.Itoa(p.rows+1)+", "+strconv.Itoa(p.rows+1000)+")")
	p.rows += 1000
}

// scale writes rows before and after the change, and requires every replica to stream and to have them all.
func (p *scalingPostgres) scale(members int32, what string) {
	p.T.Helper()
	p.write()
	p.spec.Members = &members
	p.loop.Settle(what)
	p.write()
	p.awaitAnswer(p.loop.Result.Primary, "SELECT count(*) FROM pg_stat_replication WHERE state = 'streaming'", strconv.Itoa(int(members)-1))
	for member := range members {
		p.awaitAnswer(naming.Member("shop", member), "SELECT count(*) FROM orders", strconv.Itoa(p.rows))
	}
}

func (p *scalingPostgres) claim(name string) *corev1.PersistentVolumeClaim {
	p.T.Helper()
	var claim corev1.PersistentVolumeClaim
	p.Must(p.Get(name, &claim))
	return &claim
}

func (p *scalingPostgres) origin(pod string) string {
	p.T.Helper()
	return p.sql(pod, "SELECT substring(pg_read_file('backup_label.old', true) FROM 'LABEL: ([^\n]*)')")
}

func (p *scalingPostgres) requireCloned(method model.CloneMethod, origin string) {
	p.T.Helper()
	if got := p.loop.State.Clone; got.Method != method {
		p.T.Fatalf("the method was %+v, want %s", got, method)
	}
	for _, pod := range []string{"shop-1", "shop-2"} {
		if got := p.origin(pod); !strings.HasPrefix(got, origin) {
			p.T.Fatalf("%s was made from %q, want %s", pod, got, origin)
		}
	}
	var jobs batchv1.JobList
	p.Must(p.Client.List(p.T.Context(), &jobs, client.InNamespace(p.Namespace)))
	for _, job := range jobs.Items {
		if job.Name != naming.Job("shop", "backup") {
			p.T.Fatalf("Job %s is left", job.Name)
		}
	}
}

// signalServer sends a signal to the postmaster, and then to each of its children.
const signalServer = `
server=$(head -n1 "$2/postmaster.pid")
kill "-$1" "$server" || exit
for status in $(grep -ls "^PPid:[[:space:]]*$server\$" /proc/[0-9]*/status); do
	child=${status#/proc/}
	kill "-$1" "${child%/status}" || true
done`

// copyFrozen does what a CSI driver would: it gives a new member a PVC with what a running member's
// volume held at one moment, with rows that no checkpoint has written yet.
func (p *scalingPostgres) copyFrozen(source string, member int32) {
	p.T.Helper()
	// This also makes the engine again, for the spec as it is now.
	p.loop.Settle("the cluster to rest")
	claims, err := volumes.Claims(p.loop.Cluster, member)
	p.Must(err)
	p.Must(p.Client.Create(p.T.Context(), claims[0]))
	copier := p.copier(source, claims[0].Name)
	p.Apply(copier)
	p.AwaitPod(copier.Name)

	directory := p.sql(source, "SHOW data_directory")
	p.write()
	p.Run(source, "bash", "-c", signalServer, "signal", "STOP", directory)
	_, err = p.Exec(copier.Name, "", "find", "/from", "-mindepth", "1", "-maxdepth", "1", "!", "-name", "lost+found", "-exec", "cp", "-at", "/to", "{}", "+")
	p.Run(source, "bash", "-c", signalServer, "signal", "CONT", directory)
	p.Must(err)
	p.Delete(copier)
	p.loop.Settle("the source to carry on")
	p.awaitAnswer(p.loop.Result.Primary, "SELECT pg_is_in_recovery()", "f")
}

func (p *scalingPostgres) copier(source, claim string) *corev1.Pod {
	var member corev1.Pod
	p.Must(p.Get(source, &member))
	database := member.Spec.Containers[slices.IndexFunc(member.Spec.Containers, func(c corev1.Container) bool { return c.Image == p.spec.Image })]
	volume := func(name, claim string) corev1.Volume {
		return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}}
	}
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: p.Meta("copier"),
		Spec: corev1.PodSpec{
			// The source's PVC can be mounted on its own node only.
			Affinity: &corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
				LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{naming.KeysFor("").Member: member.Labels[naming.KeysFor("").Member]}},
				TopologyKey:   corev1.LabelHostname,
			}}}},
			SecurityContext:               member.Spec.SecurityContext,
			TerminationGracePeriodSeconds: new(int64(1)),
			Volumes:                       []corev1.Volume{volume("from", "data-"+source), volume("to", claim)},
			Containers: []corev1.Container{{
				Name: "copier", Image: database.Image, ImagePullPolicy: corev1.PullIfNotPresent, Command: []string{"sleep", "infinity"},
				SecurityContext: database.SecurityContext,
				VolumeMounts:    []corev1.VolumeMount{{Name: "from", MountPath: "/from"}, {Name: "to", MountPath: "/to"}},
			}},
		},
	}
}
