package planner_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func (r *running) planAt(now time.Time) podwright.Result {
	input := r.input()
	input.Now = now
	return testcluster.Must(podwright.Next(input))
}

func TestAWindowGoesByItsOwnZone(t *testing.T) {
	tokyo, opens := time.FixedZone("Asia/Tokyo", 9*3600), time.Date(2030, 1, 5, 2, 0, 0, 0, time.UTC)
	for _, test := range []struct {
		reason, zone string
		now          time.Time
		want         string
	}{
		{"its first moment", "", opens, ""},
		{"the caller's zone does not matter", "", opens.In(tokyo), ""},
		{"its end", "", opens.Add(3 * time.Hour), plan.ReasonWindowClosed},
		{"a zone of its own", "Asia/Tokyo", opens.Add(-9 * time.Hour).In(tokyo), ""},
		{"in which it is day", "Asia/Tokyo", opens.In(tokyo), plan.ReasonWindowClosed},
		{"a time in another zone proves nothing", "Asia/Tokyo", opens.Add(-9 * time.Hour), plan.ReasonWindowUnknown},
	} {
		r := run(t, plain(model.ByLabel))
		r.cluster.Spec.Rollout = model.Rollout{RestartID: "now", Window: &model.Window{Start: "0 2 * * 6", Duration: "3h", TimeZone: test.zone}}
		result := r.planAt(test.now)
		restarts := slices.ContainsFunc(result.Actions, func(action plan.Action) bool { return action.Verb == plan.Delete })
		if restarts != (test.want == "") || !restarts && (len(result.Notes) != 1 || result.Notes[0].Reason != test.want) {
			t.Errorf("%s:\n%s", test.reason, result.Text())
		}
	}
}

func TestADeploymentGetsNewPodsOnlyInTheWindow(t *testing.T) {
	const window = `rollout: {window: {start: "0 2 * * 6", duration: 3h}}`
	for _, test := range []struct {
		reason, from, to string
		available        int32
		waits            bool
	}{
		{"a new image", "name: proxy}", "name: proxy, image: other}", 1, true},
		{"more Pods", "spec: {template", "spec: {replicas: 2, template", 1, false},
		{"a new image for one that is down", "name: proxy}", "name: proxy, image: other}", 0, false},
	} {
		r := run(t, listing(t, window, proxy))
		live[*appsv1.Deployment](r, "shop-proxy").Status.AvailableReplicas = test.available
		r.cluster.Engine.Objects = listing(t, window, strings.Replace(proxy, test.from, test.to, 1)).Engine.Objects
		if result := r.planAt(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)); (len(result.Actions) == 0) != test.waits {
			t.Errorf("%s:\n%s", test.reason, result.Text())
		}
	}
}
