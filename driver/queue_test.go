package driver

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// withQueue runs a test on a made-up clock.
func withQueue(t *testing.T, workers int, test func(*testing.T, *queue)) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(workers)
		q.start("", nil)
		defer q.ShutDown()
		test(t, q)
	})
}

func request(namespace, name string) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}}
}

// next returns the next request, and how long it took to come.
func next(q *queue) (reconcile.Request, time.Duration) {
	began := time.Now()
	got, _, _ := q.GetWithPriority()
	return got, time.Since(began).Round(time.Millisecond)
}

func TestRetriesHaveAFloorAndACeiling(t *testing.T) {
	withQueue(t, 1, func(t *testing.T, q *queue) {
		shop := request("a", "shop")
		fail := func() {
			q.AddWithOpts(priorityqueue.AddOpts{RateLimited: true}, shop)
			// The status that a failure writes is an event too.
			q.Add(shop)
			q.Done(shop)
		}
		q.Add(shop)
		for _, seconds := range []float64{0, 1, 2, 4, 8, 16, 30, 30} {
			if _, waited := next(q); waited.Seconds() != seconds {
				t.Errorf("waited %s, want %g s", waited, seconds)
			}
			fail()
		}
		q.wake(shop, false)
		q.Add(shop)
		if _, waited := next(q); waited != 0 {
			t.Errorf("a woken resource has waited %s", waited)
		}
		// A change during a reconcile that fails is not slept through.
		q.wake(shop, false)
		fail()
		if _, waited := next(q); waited != 0 {
			t.Errorf("a resource that was woken meanwhile has waited %s", waited)
		}
	})
}

func TestNoEventsMakeAResourceSpin(t *testing.T) {
	withQueue(t, 1, func(t *testing.T, q *queue) {
		shop, began := request("a", "shop"), time.Now()
		for range burst + 60 {
			q.wake(shop, true)
			q.Add(shop)
			next(q)
			q.Done(shop)
		}
		if took := time.Since(began).Round(time.Second); took != time.Minute {
			t.Errorf("the reconciles after the burst took %s, want one a second", took)
		}
	})
}

func TestANamespaceLeavesWorkersAndALostMemberGoesFirst(t *testing.T) {
	withQueue(t, 4, func(t *testing.T, q *queue) {
		var order []string
		take := func() reconcile.Request {
			got, _ := next(q)
			order = append(order, got.Name)
			return got
		}
		for i := range 6 {
			q.Add(request("crowd", fmt.Sprint(i)))
		}
		q.Add(request("other", "shop"))
		running := []reconcile.Request{take(), take(), take()}
		q.Done(take())

		q.wake(request("crowd", "5"), true)
		q.Add(request("crowd", "5"))
		// A free worker finds that the namespace has its share.
		taken := make(chan reconcile.Request)
		go func() { taken <- take() }()
		synctest.Wait()
		q.Done(running[0])
		q.Done(<-taken)
		q.Done(take())
		q.Done(take())
		if want := []string{"0", "1", "2", "shop", "5", "3", "4"}; !slices.Equal(order, want) {
			t.Errorf("got %v, want %v", order, want)
		}
	})
}
