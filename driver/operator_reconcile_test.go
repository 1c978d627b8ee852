package driver

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestAReconcileThatHangsEndsAndSaysSo(t *testing.T) {
	withBench(t, func(b *bench) {
		b.setWebhook(func(ctx context.Context, _ client.Object) error {
			select {
			case <-ctx.Done():
			case <-time.After(time.Hour):
			}
			return ctx.Err()
		})
		began := time.Now()
		if _, err := b.Reconcile(b.t.Context(), shop); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != 30*time.Second {
			b.t.Errorf("got %v after %s", err, time.Since(began))
		}
		b.require(ConditionProgressing, context.DeadlineExceeded.Error())
	})
}

func TestARefusedMemberReturnsWithinAMinute(t *testing.T) {
	for _, refusedFor := range []time.Duration{25 * time.Second, 10 * time.Minute} {
		withBench(t, func(b *bench) {
			b.settle()
			b.runController()
			b.setWebhook(func(context.Context, client.Object) error { return errors.New("refused") })
			b.must(b.kube.Delete(b.t.Context(), stored[corev1.Pod](b, "shop-1")))
			// Another member's health changes, which cuts each wait short, and so makes the next one longer.
			for range 10 {
				b.watches.queue.wake(shop, false)
				b.watches.queue.Add(shop)
				time.Sleep(refusedFor / 10)
			}
			if synctest.Wait(); b.get("shop-1", &corev1.Pod{}) == nil {
				b.t.Fatal("the Pod was not refused")
			}
			b.setWebhook(nil)
			time.Sleep(time.Minute)
			if synctest.Wait(); b.get("shop-1", &corev1.Pod{}) != nil {
				b.t.Errorf("after a refusal of %s, the member is not back in a minute", refusedFor)
			}
		})
	}
}
