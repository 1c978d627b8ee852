package driver

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/plan"
)

// secretsTrustedFor is how long a cluster that is Progressing goes without another look at its passwords and its certificate.
const secretsTrustedFor = 30 * time.Second

// secretsLook says when the Secrets were read, and for which spec.
type secretsLook struct {
	spec specVersion
	at   time.Time
}

type specVersion struct {
	resource   types.UID
	generation int64
}

func (r *reconciliation[R]) specVersion() specVersion {
	return specVersion{r.typed.GetUID(), r.typed.GetGeneration()}
}

// secretsCanWait spares the server the same reads in each of the many reconciles that a start or a rollout takes, since
// no cache holds Secrets. It hides nothing behind a Settled status: writing that brings another reconcile, which looks.
func (r *reconciliation[R]) secretsCanWait() bool {
	last := r.history.secretsInOrder
	return r.status.Phase == ConditionProgressing && last.spec == r.specVersion() && time.Since(last.at) < secretsTrustedFor
}

// syncSecrets sees to the passwords and the certificate. It returns the reason to hold a new cluster back, if there is one.
// A cluster that has started never waits, so that its members are looked after: what it lacks goes to the turn's notes.
func (r *reconciliation[R]) syncSecrets(ctx context.Context, t *clusterPass, secrets []podwright.Secret) (*plan.Note, error) {
	r.history.secretsInOrder = secretsLook{}
	cluster := t.input.Cluster
	if !r.Passwords && !cluster.MakesCertificate() {
		return nil, nil
	}
	started, err := r.driver.started(ctx, cluster)
	if err != nil {
		return nil, err
	}
	var lost *plan.Note
	var lostRoles []plan.Note
	var passwordsErr, certificateErr error
	switch {
	case r.Passwords && started:
		lost, passwordsErr = r.keeper.lostPasswords(ctx, cluster, secrets, r.reporter())
		var rolesErr error
		lostRoles, rolesErr = r.keeper.rolePasswords(ctx, cluster, secrets, r.reporter())
		t.causes, passwordsErr = append(t.causes, lostRoles...), errors.Join(passwordsErr, rolesErr)
	case r.Passwords:
		if hold, err := r.keeper.awaitSecrets(ctx, cluster, secrets, r.reporter()); hold != nil || err != nil {
			return hold, err
		}
	}
	if r.certificateDue, certificateErr = r.keeper.certificate(ctx, cluster, secrets); certificateErr != nil && !started {
		return nil, certificateErr
	}
	if lost != nil {
		// A rollout would stop a member whose next Pod cannot start.
		cluster.Spec.Rollout.Paused = true
		refit(cluster)
		t.causes = append(t.causes, *lost)
	}
	t.noteFailure(passwordsErr)
	// Running members have a certificate, or stay as they are until the first new one is ready.
	t.noteFailure(certificateErr)
	if lost == nil && len(lostRoles) == 0 && errors.Join(passwordsErr, certificateErr) == nil {
		r.history.secretsInOrder = secretsLook{r.specVersion(), time.Now()}
	}
	return nil, nil
}
