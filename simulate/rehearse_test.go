package simulate_test

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"
)

var models = flag.Uint64("models", 8, "random models to rehearse and to check")

type edit = func(*model.Cluster)

func members(n int32) edit { return func(c *model.Cluster) { c.Spec.Members = &n } }

func image(name string) edit { return func(c *model.Cluster) { c.Spec.Image = name } }

func hibernate(on bool) edit { return func(c *model.Cluster) { c.Spec.Hibernate = on } }

func setting(name, value string) edit {
	return func(c *model.Cluster) { c.Spec.Config = map[string]string{name: value} }
}

func both(a, b edit) edit { return func(c *model.Cluster) { a(c); b(c) } }

func TestRehearsals(t *testing.T) {
	same := func(*model.Cluster) {}
	limit := func(memory string) edit {
		return func(c *model.Cluster) {
			c.Spec.Pod.Resources = corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(memory)}}
		}
	}
	restore := func(c *model.Cluster) { c.Spec.Restore = &model.Restore{Enabled: true, ID: 1} }
	snapshots := func(c *model.Cluster) {
		c.Spec.Volumes, c.Spec.ScaleOut.Method = c.Spec.Volumes[:1], model.CloneSnapshot
		c.Spec.Volumes[0].StorageClassName = nil
	}
	upgrade := both(image("db:2"), func(c *model.Cluster) { c.Spec.Upgrade = &model.Upgrade{ID: 1} })
	follow := func(standby model.Standby) edit {
		return both(members(1), func(c *model.Cluster) { c.Spec.Standby = &standby })
	}
	byHost := follow(model.Standby{Host: "east"})
	byArchive := follow(model.Standby{Repository: &model.Location{S3: &model.S3{Bucket: "east", Access: model.Access{SecretName: "s3"}}}, Archive: "shop"})
	window := func(c *model.Cluster) { c.Spec.Rollout.Window = &model.Window{Start: "0 2 29 2 *", Duration: "3h"} }
	rebuild := func(member int32) edit {
		return func(c *model.Cluster) { c.Spec.Rebuild = &model.Rebuild{Member: &member, ID: 1} }
	}
	onDisk := func(c *model.Cluster) {
		c.Spec.Backup = &model.Backup{Repository: model.Location{Volume: &model.VolumeLocation{ClaimName: "backups", AccessMode: corev1.ReadWriteOnce}}}
	}
	twoBuckets := func(c *model.Cluster) {
		access := model.Access{SecretName: "s3"}
		c.Spec.Backup = &model.Backup{Repository: model.Location{S3: &model.S3{Bucket: "one", Access: access}}, SecondRepository: &model.Location{S3: &model.S3{Bucket: "two", Access: access}}}
	}
	const quiet = "Settled [] [] 0 [] []"
	for _, c := range []struct {
		reason   string
		old, now edit
		primary  string
		// want has the status, the restarts, the stops, the switchovers, and the PVCs that are deleted and overwritten.
		want, says string
	}{
		{"no change", same, same, "", quiet, "Nothing happens"},
		{"a tag", same, image("db:2"), "", "Settled [shop-2 shop-1 shop-0] [] 1 [] []", "the primary moves from shop-0 to shop-1"},
		{"the primary is last", same, image("db:2"), "shop-2", "Settled [shop-1 shop-0 shop-2] [] 1 [] []", "shop-2 starts again"},
		{"a lone member", members(1), both(members(1), image("db:2")), "", "Settled [shop-0] [] 0 [] []", ""},
		{"a setting that is reloaded", setting("work_mem", "8MB"), setting("work_mem", "9MB"), "", quiet, "Job shop-reconfigure runs"},
		{"more memory", limit("1Gi"), limit("2Gi"), "", quiet, "shop-0 is resized in place"},
		{"more members", same, members(4), "", quiet, "shop-3 starts"},
		{"more members from snapshots", snapshots, both(snapshots, members(4)), "", quiet, "VolumeSnapshot"},
		{"fewer members", same, members(2), "", "Settled [] [shop-2] 0 [] []", ""},
		{"the primary is scaled away", same, members(2), "shop-2", "Settled [] [shop-2] 1 [] []", ""},
		{
			"its PVCs go too", same, func(c *model.Cluster) { members(2)(c); c.Spec.Claims.WhenScaled = model.Delete }, "",
			"Settled [] [shop-2] 0 [data-shop-2 wal-shop-2] []", "",
		},
		{"a rebuild", same, rebuild(2), "", "Settled [shop-2] [] 0 [data-shop-2 wal-shop-2] []", ""},
		{"a tag that waits for the window", window, both(window, image("db:2")), "", "Settled [shop-2 shop-1 shop-0] [] 1 [] []", "until spec.rollout.window opens"},
		{"the window is removed", window, same, "", quiet, "has been waiting for the window"},
		{"a repository on an ordinary disk", onDisk, both(onDisk, members(4)), "", quiet, "shop-3 starts"},
		{"two repositories without a path", twoBuckets, twoBuckets, "", quiet, "Nothing happens"},
		{"a rebuild under a used ID", rebuild(2), rebuild(1), "", quiet, "this ID has been used"},
		{"waking", hibernate(true), same, "shop-1", quiet, "1. shop-1 starts"},
		{"a restore", members(1), both(members(1), restore), "", "Settled [shop-0] [] 0 [] [data-shop-0 wal-shop-0]", "is overwritten"},
		{"a restore that is over", restore, restore, "", quiet, "Nothing happens"},
		{"an upgrade", members(1), both(members(1), upgrade), "", "Settled [shop-0] [] 0 [] [data-shop-0 wal-shop-0]", "2. Job shop-rehearsal runs"},
		{"a demotion", members(1), byHost, "", "Settled [shop-0] [] 0 [] []", "3. Job shop-role runs"},
		{"a promotion", byHost, members(1), "", "Settled [shop-0] [] 0 [] []", "1. Job shop-role runs"},
		{"a promotion that no Job could prove safe", byArchive, members(1), "", "Blocked [] [] 0 [] []", "takeOver"},
		{"another name for a PVC", same, func(c *model.Cluster) { c.Spec.Volumes[0].ClaimNames = []string{"other"} }, "", "Blocked [] [] 0 [] []", "claimNames"},
		{"a change that is refused", same, func(c *model.Cluster) { c.Environment.LabelDomain = "db.example" }, "", "Blocked [] [] 0 [] []", "ChangeRefused"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			r, err := simulate.Rehearse(simulate.Change{
				Old: testcluster.Postgres(postgres.Options{}, c.old), New: testcluster.Postgres(postgres.Options{}, c.now), Primary: c.primary,
			})
			got := fmt.Sprint(r.Status, " ", r.Restarts, r.Stops, r.Switchovers, r.DeletedClaims, r.OverwrittenClaims)
			if err != nil || got != c.want || !strings.Contains(r.Text(), c.says) {
				t.Errorf("got %s, want %s and %q: %v\n%s", got, c.want, c.says, err, r.Text())
			}
		})
	}
}

// The plan that promotes the member also moves its Pod's version, so the delete in that plan is not carried out.
func TestARehearsalCountsOnlyWhatIsCarriedOut(t *testing.T) {
	old, changed := testcluster.MariaDB(), testcluster.MariaDB()
	old.Spec.Members, changed.Spec.Members, changed.Spec.Primary = ptr.To[int32](2), ptr.To[int32](2), ptr.To[int32](1)
	if r, err := simulate.Rehearse(simulate.Change{Old: old, New: changed}); err != nil || len(r.Restarts) != 2 || len(r.Stops) > 0 || r.Switchovers != 1 {
		t.Errorf("%v\n%s", err, r.Text())
	}
}

func TestWhatCannotBeRehearsed(t *testing.T) {
	custom := func(change edit) *model.Cluster {
		c := testcluster.Custom(model.ByCaller)
		change(c)
		return c
	}
	plain := custom(members(2))
	for _, c := range []struct {
		change simulate.Change
		says   string
		old    bool
	}{
		{simulate.Change{}, "old: Required", false},
		{simulate.Change{New: custom(image(""))}, "spec.image", false},
		{simulate.Change{New: plain, Workload: "deployment"}, "workload: Unsupported", false},
		{simulate.Change{Old: plain, Workload: podwright.StatefulSet}, "render Pods", true},
		{simulate.Change{Old: custom(image("")), New: plain}, "spec.image", true},
		{simulate.Change{Old: plain, New: custom(image(""))}, "spec.image", false},
		{simulate.Change{Old: plain, New: custom(members(101))}, "at most 100 members", false},
		{simulate.Change{Old: plain, New: custom(func(c *model.Cluster) { c.Namespace = "" })}, "metadata.namespace", false},
		{simulate.Change{Old: plain, New: plain, Primary: "shop-1"}, "spec.primary names the primary", true},
		{simulate.Change{Old: testcluster.Peers("quorum"), Primary: "shop-1"}, "has no primary", true},
		{simulate.Change{Old: custom(func(c *model.Cluster) { c.Engine.Mounts[0].Scratch = true })}, "keeps its data", true},
	} {
		if _, err := simulate.Rehearse(c.change); err == nil || !strings.Contains(err.Error(), c.says) || errors.Is(err, simulate.ErrOld) != c.old {
			t.Errorf("got %v, want %q", err, c.says)
		}
	}
}

func TestRandomMovesCanBeRehearsed(t *testing.T) {
	for seed := range *models {
		running := func(c *model.Cluster) { c.Spec.Rollout.Paused = false }
		old := testcluster.RandomMoving(seed, running)
		if r, err := simulate.Rehearse(simulate.Change{Old: old, New: old}); err != nil || len(r.Steps) > 0 || r.Status != plan.Settled {
			t.Errorf("seed %d, unchanged: %v\n%s", seed, err, r.Text())
		}
		r, err := simulate.Rehearse(simulate.Change{Old: old, New: testcluster.RandomMoving(seed, running, func(c *model.Cluster) {
			if standby := c.Spec.Standby; standby != nil && !standby.TakeOver {
				standby.TakeOver = true
			} else {
				c.Spec.Image, c.Spec.Upgrade = "other:2", &model.Upgrade{ID: 100, WithoutBackup: true}
			}
		})})
		if err != nil || r.Status != plan.Settled || !strings.Contains(r.Text(), "the cluster stops for") || len(r.Stops)+len(r.DeletedClaims) > 0 {
			t.Errorf("seed %d, promoted or upgraded: %v\n%s", seed, err, r.Text())
		}
	}
}

// The simulator must take whatever a user can write, and not only the clusters of its own scenarios.
func TestRandomModelsCanBeRehearsed(t *testing.T) {
	for seed := range *models {
		running := func(c *model.Cluster) { c.Spec.Rollout.Paused = false }
		old := testcluster.Random(seed, running)
		if r, err := simulate.Rehearse(simulate.Change{Old: old, New: old}); err != nil || len(r.Steps) > 0 || r.Status != plan.Settled {
			t.Errorf("seed %d, unchanged: %v\n%s", seed, err, r.Text())
		}
		r, err := simulate.Rehearse(simulate.Change{Old: old, New: testcluster.Random(seed, running, image("other:2"))})
		if err != nil || r.Status != plan.Settled || len(r.Restarts) != int(ptr.Deref(old.Spec.Members, 3)) || r.Switchovers > 1 {
			t.Errorf("seed %d, a new image: %v\n%s", seed, err, r.Text())
		}
		other := testcluster.Random(seed+1000, func(c *model.Cluster) { c.Name, c.Namespace = old.Name, old.Namespace })
		if len(model.Validate(other, nil)) > 0 {
			continue
		}
		if _, err := simulate.Rehearse(simulate.Change{Old: old, New: other}); err != nil && len(model.ValidateUpdate(old, other, nil)) == 0 {
			t.Errorf("seed %d, another model: %v", seed, err)
		}
	}
}
