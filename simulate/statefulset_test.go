package simulate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/cost"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"
)

func shopWith(change edit) *model.Cluster {
	if change == nil {
		return nil
	}
	return testcluster.Postgres(postgres.Options{}, change)
}

func unchanged(*model.Cluster) {}

func paused(c *model.Cluster) { c.Spec.Rollout.Paused = true }

func TestRehearsalsOfAStatefulSet(t *testing.T) {
	larger := func(c *model.Cluster) { c.Spec.Volumes[0].Size = resource.MustParse("20Gi") }
	deleting := func(c *model.Cluster) {
		c.Spec.Claims = model.ClaimPolicy{WhenScaled: model.Delete, WhenDeleted: model.Delete}
	}
	ownRepository := func(c *model.Cluster) {
		c.Spec.Backup.Repository = model.Location{Volume: &model.VolumeLocation{Size: &c.Spec.Volumes[0].Size}}
	}
	const rolled = "[shop-2 shop-1 shop-0] [] 1 []"
	for _, c := range []struct {
		reason   string
		old, now edit
		// want has the status, the restarts, the stops, the failovers and the PVCs that are deleted.
		want, says string
	}{
		{"no change", unchanged, unchanged, "Settled [] [] 0 []", "Nothing happens"},
		{"a setting that an operator would reload", setting("work_mem", "8MB"), setting("work_mem", "9MB"), "Settled " + rolled, "differs in its settings"},
		{"a larger volume", unchanged, both(larger, image("registry.example/postgres-ha:17.1")), "Blocked [] [] 0 []", "spec.volumeClaimTemplates"},
		{"a label, which reaches the PVCs", unchanged, func(c *model.Cluster) { c.Spec.Labels["team"] = "sales" }, "Blocked [] [] 0 []", "is refused"},
		{"a paused rollout", unchanged, both(paused, image("db:2")), "Blocked [] [] 0 []", "RolloutPaused"},
		{"a new member is not restarted", members(2), image("db:2"), "Settled [shop-1 shop-0] [] 1 []", "shop-2 starts"},
		{"a lone member", members(1), both(members(1), image("db:2")), "Settled [shop-0] [] 0 []", "Nothing tries it first"},
		{"a scale-in under a new policy", unchanged, both(members(2), deleting), "Settled [] [shop-2] 0 [data-shop-2 wal-shop-2]", ""},
		{"hibernation keeps the PVCs", deleting, both(deleting, hibernate(true)), "Settled [] [shop-2 shop-1 shop-0] 0 []", ""},
		{"a first install", nil, members(1), "Settled [] [] 0 []", "StatefulSet shop is created"},
		{"a removal keeps the backups", both(members(1), both(deleting, ownRepository)), nil, "Settled [] [shop-0] 0 [data-shop-0 wal-shop-0]", ""},
		{"what only an operator would refuse", unchanged, func(c *model.Cluster) { c.Names.RoleLabel = "role" }, "Blocked " + rolled, "names.roleLabel"},
	} {
		r, err := simulate.Rehearse(simulate.Change{Old: shopWith(c.old), New: shopWith(c.now), Workload: podwright.StatefulSet})
		got := fmt.Sprint(r.Status, " ", r.Restarts, r.Stops, r.Switchovers, r.DeletedClaims)
		if err != nil || got != c.want || !strings.Contains(r.Text(), c.says) {
			t.Errorf("%s: got %s, want %s and %q: %v\n%s", c.reason, got, c.want, c.says, err, r.Text())
		}
	}
}

func TestARehearsalReportsOnlyNewDrops(t *testing.T) {
	dropping := func(names ...string) *model.Cluster {
		var options postgres.Options
		for _, name := range names {
			options.Databases = append(options.Databases, postgres.Database{Name: name, Drop: true})
		}
		return testcluster.Postgres(options)
	}
	for _, workload := range []podwright.Workload{podwright.Pods, podwright.StatefulSet} {
		r, err := simulate.Rehearse(simulate.Change{Old: dropping("old"), New: dropping("old", "search"), Workload: workload})
		if err != nil || !slices.Equal(r.Drops, []string{"database search"}) {
			t.Errorf("%s: %v\n%s", workload, err, r.Text())
		}
	}
}

func TestARehearsalSaysWhatItCannotForesee(t *testing.T) {
	upgrade := func(c *model.Cluster) { c.Spec.Upgrade = &model.Upgrade{ID: 1} }
	held := func(c *model.Cluster) { c.Spec.Rollout.HoldPrimary = true }
	restore := func(id int64, enabled bool) edit {
		return func(c *model.Cluster) { c.Spec.Restore = &model.Restore{ID: id, Enabled: enabled} }
	}
	for _, c := range []struct {
		old, now edit
		want     string
	}{
		{image("db:pg17"), image("db:pg18"), plan.ReasonMajorVersion},
		{image("db:17"), image("other:17"), plan.ReasonMajorVersion},
		{image("host:5000/db:stable"), image("host:5000/db:latest"), plan.ReasonMajorVersion},
		{image("db:17"), image("db:17.2-alpine3@sha256:" + strings.Repeat("1", 64)), ""},
		{image("db:17"), both(image("db:18"), upgrade), ""},
		{both(image("db:17"), upgrade), both(image("db:18"), upgrade), plan.ReasonMajorVersion},
		{paused, unchanged, plan.ReasonRolloutResumed},
		{held, unchanged, plan.ReasonRolloutResumed},
		{held, held, ""},
		{unchanged, restore(1, false), plan.ReasonNoEffect},
		{restore(1, true), restore(2, false), plan.ReasonNoEffect},
		{restore(1, true), restore(1, false), ""},
	} {
		r, err := simulate.Rehearse(simulate.Change{Old: shopWith(both(members(1), c.old)), New: shopWith(both(members(1), c.now))})
		got := ""
		for _, note := range r.Notes {
			got += note.Reason
		}
		if err != nil || got != c.want {
			t.Errorf("want %q: %v\n%s", c.want, err, r.Text())
		}
	}
}

func TestARehearsalWarnsOfFewerBackups(t *testing.T) {
	backup := func(schedule string, keep, days int32) edit {
		return func(c *model.Cluster) {
			c.Spec.Backup = &model.Backup{Repository: c.Spec.Backup.Repository, Schedule: schedule, Keep: keep, KeepDays: days}
		}
	}
	daily := func(keep, days int32) edit { return backup("@daily", keep, days) }
	none := func(c *model.Cluster) { c.Spec.Backup = nil }
	for _, c := range []struct {
		reason   string
		old, now edit
		want     string
	}{
		{"fewer", daily(14, 0), daily(1, 0), "spec.backup.keep"},
		{"fewer days", daily(2, 30), daily(2, 7), "spec.backup.keepDays"},
		{"one of two limits goes", daily(2, 30), daily(2, 0), "spec.backup.keepDays"},
		{"a first limit", daily(0, 0), daily(14, 0), "spec.backup.keep"},
		{"no schedule", daily(0, 0), backup("", 0, 0), "spec.backup.schedule"},
		{"no backups", daily(14, 0), none, "spec.backup"},
		{"more", daily(14, 0), daily(15, 1), ""},
		{"no limit", daily(14, 7), daily(0, 0), ""},
		{"the first backups", none, daily(1, 0), ""},
	} {
		r, err := simulate.Rehearse(simulate.Change{Old: shopWith(both(members(1), c.old)), New: shopWith(both(members(1), c.now))})
		got := ""
		for _, note := range r.Notes {
			if note.Reason == plan.ReasonFewerBackups {
				got += note.Field
			}
		}
		if err != nil || got != c.want {
			t.Errorf("%s: want %q: %v\n%s", c.reason, c.want, err, r.Text())
		}
	}
}

// Golden's cost line has only the rendered Pods to go by, and must come to the same as the planner.
func TestTheCostOfBarePodsIsWhatTheOperatorRestarts(t *testing.T) {
	in := testcluster.FullValkey()
	old := testcluster.Must(in.Cluster())
	member := func(c *model.Cluster) plan.Object {
		objects, _ := podwright.Render(c, podwright.Options{}) // Some changes take an operator.
		if i := slices.IndexFunc(objects, func(obj plan.Object) bool { return obj.GetName() == "shop-0" }); i >= 0 {
			return objects[i]
		}
		return nil
	}
	was, compared := member(old), map[bool]uint64{}
	for path, variant := range in.Variants(0) {
		changed := testcluster.Must(variant.Cluster())
		now := member(changed)
		r, err := simulate.Rehearse(simulate.Change{Old: old, New: changed})
		if now == nil || err != nil || r.Status != plan.Settled {
			continue
		}
		restarts := slices.ContainsFunc(cost.Of(was, now, old.LabelKeys()), func(e cost.Effect) bool { return e.Kind == cost.Restart })
		if restarts != slices.Contains(r.Restarts, "shop-0") {
			t.Errorf("%s: the cost has a restart: %t\n%s", path, restarts, r.Text())
		}
		if compared[restarts]++; min(compared[true], compared[false]) >= *models/2 {
			return
		}
	}
	t.Logf("every field was changed: %v", compared)
}
