package driver

import (
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// A failed reconcile is retried after firstRetry, and then after twice as long each time, up to lastRetry.
	firstRetry = time.Second
	lastRetry  = 30 * time.Second
	// Whatever wakes it, a resource gets one reconcile a second once it has used up a burst.
	steadyRate = rate.Limit(1)
	burst      = 10
	// urgentFor covers the reconciles that bring a lost member back, and the members that wait for it.
	urgentFor      = 2 * time.Minute
	urgentPriority = 100
)

// queue decides which resource is reconciled next, so that none can starve the others.
//
// controller-runtime's own queue lets any watch event cut a backoff short, and a failing reconcile causes such events
// by writing its status. This one holds a resource back until it is due, unless it is woken.
type queue struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	// share is the most workers that one namespace may keep busy.
	share   int
	backoff workqueue.TypedRateLimiter[reconcile.Request]

	mutex sync.Mutex
	paces map[reconcile.Request]*pace
	busy  map[string]int
	// parked holds, by namespace and in order, the resources that wait for its share.
	parked map[string][]parkedRequest
}

// pace is when one resource may be reconciled.
type pace struct {
	limiter   *rate.Limiter
	notBefore time.Time
	// woken says that something has changed which is worth a reconcile before notBefore.
	woken       bool
	urgentUntil time.Time
}

type parkedRequest struct {
	reconcile.Request
	priority int
}

// newQueue leaves a quarter of the workers, and at least one if there are two, to the other namespaces.
func newQueue(workers int) *queue {
	return &queue{
		share:   max(1, workers-max(1, workers/4)),
		backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, lastRetry),
		paces:   map[reconcile.Request]*pace{}, busy: map[string]int{}, parked: map[string][]parkedRequest{},
	}
}

// start is a controller's NewQueue.
func (q *queue) start(name string, _ workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
	q.PriorityQueue = priorityqueue.New[reconcile.Request](name)
	return q
}

// paceOf needs the mutex.
func (q *queue) paceOf(request reconcile.Request) *pace {
	if q.paces[request] == nil {
		q.paces[request] = &pace{limiter: rate.NewLimiter(steadyRate, burst)}
	}
	return q.paces[request]
}

// wake lets a resource's next reconcile skip its backoff. If it has lost a member, it also goes ahead of other work.
func (q *queue) wake(request reconcile.Request, lostMember bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	p := q.paceOf(request)
	if p.woken = true; lostMember {
		p.urgentUntil = time.Now().Add(urgentFor)
	}
}

// drop forgets a resource that has gone.
func (q *queue) drop(request reconcile.Request) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	delete(q.paces, request)
}

func (q *queue) Add(request reconcile.Request) { q.AddWithOpts(priorityqueue.AddOpts{}, request) }

func (q *queue) AddWithOpts(options priorityqueue.AddOpts, requests ...reconcile.Request) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for _, request := range requests {
		// A controller passes a reconcile's priority on to the next, so urgency has to end here.
		p, after, priority := q.paceOf(request), options.After, min(0, ptr.Deref(options.Priority, 0))
		if options.RateLimited {
			after = q.backoff.When(request)
			p.notBefore = time.Now().Add(after)
		}
		if time.Now().Before(p.urgentUntil) {
			priority = urgentPriority
		}
		q.PriorityQueue.AddWithOpts(priorityqueue.AddOpts{After: after, Priority: &priority}, request)
	}
}

// Forget is called after each reconcile that succeeds.
func (q *queue) Forget(request reconcile.Request) {
	q.backoff.Forget(request)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if p := q.paces[request]; p != nil {
		p.notBefore = time.Time{}
	}
}

func (q *queue) GetWithPriority() (reconcile.Request, int, bool) {
	for {
		request, priority, shutDown := q.PriorityQueue.GetWithPriority()
		if shutDown || q.admit(request, priority) {
			return request, priority, shutDown
		}
		q.PriorityQueue.Done(request)
	}
}

// admit reports whether a resource may be reconciled now. Otherwise it sees to it that the resource comes up again.
func (q *queue) admit(request reconcile.Request, priority int) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	p, namespace := q.paceOf(request), request.Namespace
	at := slices.IndexFunc(q.parked[namespace], func(parked parkedRequest) bool { return parked.Request == request })
	switch wait, full := p.wait(), q.busy[namespace] >= q.share; {
	case at >= 0:
		q.parked[namespace][at].priority = max(priority, q.parked[namespace][at].priority)
	case wait > 0:
		q.PriorityQueue.AddWithOpts(priorityqueue.AddOpts{After: wait, Priority: &priority}, request)
	case full:
		q.parked[namespace] = append(q.parked[namespace], parkedRequest{request, priority})
	default:
		p.limiter.Allow()
		p.woken = false
		q.busy[namespace]++
		return true
	}
	// This resource may have been the one that was unparked for a free worker.
	q.unpark(namespace)
	return false
}

func (p *pace) wait() time.Duration {
	wait := time.Duration((1 - p.limiter.Tokens()) / float64(steadyRate) * float64(time.Second))
	if p.woken {
		return wait
	}
	return max(wait, time.Until(p.notBefore))
}

func (q *queue) Done(request reconcile.Request) {
	q.PriorityQueue.Done(request)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.busy[request.Namespace]--; q.busy[request.Namespace] == 0 {
		delete(q.busy, request.Namespace)
	}
	q.unpark(request.Namespace)
}

// unpark queues the first of a namespace's most urgent resources, if the namespace has room. It needs the mutex.
func (q *queue) unpark(namespace string) {
	parked := q.parked[namespace]
	if len(parked) == 0 || q.busy[namespace] >= q.share {
		return
	}
	next := slices.MaxFunc(parked, func(a, b parkedRequest) int { return a.priority - b.priority })
	if q.parked[namespace] = slices.DeleteFunc(parked, func(other parkedRequest) bool { return other == next }); len(parked) == 1 {
		delete(q.parked, namespace)
	}
	q.PriorityQueue.AddWithOpts(priorityqueue.AddOpts{Priority: &next.priority}, next.Request)
}
