package harness

import (
	"context"
	"errors"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Loop is an operator for one cluster. It runs only while the test waits in one of its methods.
type Loop struct {
	// Cluster is the model, which the test changes between waits.
	Cluster *model.Cluster
	// State is the saved state, and Result the last plan.
	State  model.State
	Result podwright.Result

	env    *Env
	engine func(*model.Cluster) (model.Engine, error)
	logged string
}

// NewLoop moves a cluster to the namespace and generates its missing passwords. The engine is made
// again before each turn, unless that function is nil.
func (e *Env) NewLoop(cluster *model.Cluster, engine func(*model.Cluster) (model.Engine, error)) *Loop {
	e.T.Helper()
	cluster.Namespace = e.Namespace
	l := &Loop{Cluster: cluster, env: e, engine: engine}
	l.makeEngine()
	e.CreateSecrets(cluster)
	return l
}

func (l *Loop) makeEngine() {
	l.env.T.Helper()
	if l.engine != nil {
		var err error
		l.Cluster.Engine, err = l.engine(l.Cluster)
		l.env.Must(err)
	}
}

// Reconcile observes, plans and acts once, and logs the plan if it is a new one.
func (l *Loop) Reconcile() error {
	l.env.T.Helper()
	l.makeEngine()
	owner := driver.Owner[model.State]{Save: func(_ context.Context, state model.State) error {
		l.State = state
		return nil
	}}
	result, err := (&driver.Driver{Client: l.env.Client}).Cluster(context.Background(), podwright.Input{Cluster: l.Cluster, State: l.State}, owner)
	l.Result = result.Result
	if text := l.Result.Text(); text != l.logged {
		l.logged = text
		l.env.T.Log(text)
	}
	return err
}

// Until turns until check returns nil. A step may be a whole rollout, so it has three times the usual [Patience].
func (l *Loop) Until(what string, check func() error) {
	l.env.T.Helper()
	l.env.poll(3*Patience, reconcileInterval, what, func() error {
		if err := l.Reconcile(); err != nil {
			return err
		}
		return check()
	})
}

// Settle turns until nothing is left to do. A plan that stays blocked fails the test.
func (l *Loop) Settle(what string) {
	l.env.T.Helper()
	const tolerated = 15
	blocked := 0
	l.Until(what, func() error {
		if blocked++; l.Result.Status != plan.Blocked {
			blocked = 0
		}
		if blocked > tolerated {
			l.env.T.Fatalf("blocked while waiting for %s:\n%s", what, l.logged)
		}
		if l.Result.Status != plan.Settled {
			return errors.New(l.logged)
		}
		return nil
	})
}
