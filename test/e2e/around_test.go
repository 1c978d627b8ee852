//go:build e2e

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
)

// TestAroundARunningDatabase breaks what surrounds one cluster, under the example operator, while a client writes.
func TestAroundARunningDatabase(t *testing.T) {
	store, err := strconv.Atoi(os.Getenv("PODWRIGHT_S3_PID"))
	if err != nil || store < 2 {
		t.Fatal("set PODWRIGHT_S3_PID to the process of the store for tests, which this scenario stops for a while")
	}
	o := newOperated(t)
	backup, err := json.Marshal(model.Backup{Repository: bucket(o.Env)})
	o.Must(err)
	var keys corev1.Secret
	if o.Must(o.Get("s3", &keys)); keys.Data["next-access-key"] == nil {
		t.Fatal("give the Secret of PODWRIGHT_S3_SECRET a second valid pair, as next-access-key and next-secret-key")
	}
	o.startOperator()
	o.create(2, "backup: "+string(backup),
		// An emulated node compresses slowly, and answers late while it takes a backup.
		"pod: {env: [{name: PGBACKREST_COMPRESS_TYPE, value: lz4}], probes: {liveness: {failureThreshold: 30}}}")
	o.awaitSettled()
	passwords := map[string]string{}
	for _, credential := range o.cluster.Engine.Credentials {
		passwords[credential.Key] = rand.Text()
	}
	psql := o.StartPsql(o.cluster)
	psql.NextPassword = passwords["owner-password"]
	writer := psql.StartWriter()
	o.awaitCondition("Archiving", "True")
	o.awaitCondition("Replicating", "True")
	pods := o.podUIDs()

	t.Log("the storage key becomes wrong")
	began := time.Now()
	o.editSecret("s3", map[string]string{"secret-key": "wrong"})
	o.awaitCondition("Archiving", "False", "403")
	if took := time.Since(began); took > 5*time.Minute || o.status().Phase == "Settled" {
		t.Errorf("it showed after %v, in the phase %s", took, o.status().Phase)
	}
	o.awaitWarning("403")

	t.Log("the storage key and every password change in the Secrets alone")
	o.editSecret("s3", map[string]string{"access-key": string(keys.Data["next-access-key"]), "secret-key": string(keys.Data["next-secret-key"])})
	o.editSecret(naming.Credentials(o.cluster.Name), passwords)
	o.awaitCondition("Archiving", "True")
	o.Await("the old password to be refused", func() error {
		if _, err := o.Exec(psql.Pod, "", "psql", "-Xw", "--host="+psql.Primary, "--command=SELECT"); err == nil || !strings.Contains(err.Error(), "authentication failed") {
			return errors.Join(errors.New("it is not"), err)
		}
		return nil
	})
	if !maps.Equal(pods, o.podUIDs()) || slices.ContainsFunc(o.members(), func(p corev1.Pod) bool { return p.Status.ContainerStatuses[0].RestartCount > 0 }) {
		t.Error("a member was restarted")
	}

	t.Log("each Pod is deleted in turn")
	_, replicas := o.AwaitMembers(o.cluster, 1)
	o.Delete(&corev1.Pod{ObjectMeta: o.Meta(replicas[0])})
	usual := o.timeFailover(psql, false)
	o.AwaitMembers(o.cluster, 1)
	o.awaitSettled()
	began = time.Now()
	o.change(`{"backup":{"requestID":"after the change"}}`)
	o.awaitSettled()
	o.Await("the status to have the new backup", func() error {
		if b := o.status().Backups; b.RestorableFrom == nil || b.Latest.Time.Before(began) || !b.RestorableFrom.Time.Before(began) {
			return fmt.Errorf("it has %v", b)
		}
		return nil
	})

	t.Log("the image changes to another major version, and then a Pod is lost")
	o.change(`{"image":"` + harness.NewImage(t) + `"}`)
	o.awaitCondition("Blocked", "True", "data is of PostgreSQL 15", "has PostgreSQL 17")
	primary, _ := o.AwaitMembers(o.cluster, 1)
	o.Delete(&corev1.Pod{ObjectMeta: o.Meta(primary)})
	o.AwaitMembers(o.cluster, 1)
	for _, pod := range o.members() {
		if image := pod.Spec.Containers[0].Image; image != o.cluster.Spec.Image {
			t.Errorf("%s runs %s", pod.Name, image)
		}
	}

	t.Log("the store hangs, and the primary's Pod and PVC are deleted")
	writer.AwaitMore(5)
	o.Must(syscall.Kill(store, syscall.SIGSTOP))
	t.Cleanup(func() { o.Must(syscall.Kill(store, syscall.SIGCONT)) })
	hung := o.timeFailover(psql, true)
	t.Logf("a failover took %v while the store ran, and %v while it hung", usual, hung)
	if hung > usual+30*time.Second {
		t.Error("the store held the failover up")
	}
	writer.AwaitMore(5)
	o.RequireAll(writer.Stop(), psql.Written(psql.Primary))
}

// timeFailover deletes the primary's Pod, and returns the time until the other member takes a write through the Service.
func (o *operated) timeFailover(psql *harness.Psql, withClaim bool) time.Duration {
	primary, replicas := o.AwaitMembers(o.cluster, 1)
	var successor corev1.Pod
	o.Must(o.Get(replicas[0], &successor))
	began := time.Now()
	if withClaim {
		o.Must(o.Client.Delete(o.T.Context(), &corev1.PersistentVolumeClaim{ObjectMeta: o.Meta("data-" + primary)}))
	}
	o.Must(o.Client.Delete(o.T.Context(), &corev1.Pod{ObjectMeta: o.Meta(primary)}))
	psql.Await(psql.Primary, "DELETE FROM written WHERE false; SELECT host(inet_server_addr())", successor.Status.PodIP)
	return time.Since(began).Round(time.Second)
}

func (o *operated) editSecret(name string, values map[string]string) {
	var secret corev1.Secret
	o.Must(o.Get(name, &secret))
	secret.StringData = values
	o.Must(o.Client.Update(o.T.Context(), &secret))
}

type databaseStatus struct {
	Phase      string             `json:"phase"`
	Backups    model.Backups      `json:"backups"`
	Conditions []metav1.Condition `json:"conditions"`
}

func (o *operated) status() databaseStatus {
	var database struct {
		Status databaseStatus `json:"status"`
	}
	o.Must(o.Get(o.cluster.Name, o.database))
	o.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(o.database.Object, &database))
	return database.Status
}

func (o *operated) awaitCondition(kind string, status metav1.ConditionStatus, words ...string) {
	o.T.Helper()
	o.Await(fmt.Sprint(kind, " to be ", status), func() error {
		c := meta.FindStatusCondition(o.status().Conditions, kind)
		if c == nil || c.Status != status || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(c.Message, word) }) {
			return fmt.Errorf("it is %v", c)
		}
		o.T.Log(c.Reason+":", c.Message)
		return nil
	})
}

func (o *operated) awaitWarning(words string) {
	o.T.Helper()
	o.Await("a Warning that says "+words, func() error {
		var events eventsv1.EventList
		o.Must(o.Client.List(o.T.Context(), &events, client.InNamespace(o.Namespace)))
		if !slices.ContainsFunc(events.Items, func(e eventsv1.Event) bool {
			return e.Type == corev1.EventTypeWarning && e.Regarding.Kind == "Database" && strings.Contains(e.Note, words)
		}) {
			return errors.New("there is none")
		}
		return nil
	})
}
