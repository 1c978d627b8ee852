package postgres

import (
	"cmp"
	"fmt"
)

// +kubebuilder:object:generate=true

// Timings are Patroni's settings of the same names. A change restarts nobody.
type Timings struct {
	// +kubebuilder:validation:Minimum=0

	// TTLSeconds is how long the lock outlives a primary that has gone silent. It defaults to 30. It must be
	// at least 20, and at least loopWaitSeconds plus twice retryTimeoutSeconds.
	TTLSeconds int32 `json:"ttlSeconds,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// LoopWaitSeconds is the time between Patroni's turns. It defaults to 10.
	LoopWaitSeconds int32 `json:"loopWaitSeconds,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// RetryTimeoutSeconds is how long a call to the API server is tried. It defaults to 10, and must be at least 3.
	RetryTimeoutSeconds int32 `json:"retryTimeoutSeconds,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// PrimaryStartTimeoutSeconds is how long a primary whose PostgreSQL has crashed keeps the lock while it
	// recovers. It defaults to 300. With 0 a replica takes over at once, without the commits that it lacks.
	PrimaryStartTimeoutSeconds *int32 `json:"primaryStartTimeoutSeconds,omitempty"`
}

// Patroni silently replaces a lower value.
const minTTL, minLoopWait, minRetryTimeout = 20, 1, 3

func (t Timings) withDefaults() Timings {
	t.TTLSeconds, t.LoopWaitSeconds, t.RetryTimeoutSeconds = cmp.Or(t.TTLSeconds, 30), cmp.Or(t.LoopWaitSeconds, 10), cmp.Or(t.RetryTimeoutSeconds, 10)
	return t
}

func (b *builder) validateTimings() {
	t, path := b.options.Timings, optionsPath.Child("timings")
	if t.LoopWaitSeconds < minLoopWait {
		b.refuse(path.Child("loopWaitSeconds"), t.LoopWaitSeconds, fmt.Sprintf("use %d or more", minLoopWait))
	}
	if t.RetryTimeoutSeconds < minRetryTimeout {
		b.refuse(path.Child("retryTimeoutSeconds"), t.RetryTimeoutSeconds, fmt.Sprintf("use %d or more", minRetryTimeout))
	}
	if least := max(minTTL, int64(t.LoopWaitSeconds)+2*int64(t.RetryTimeoutSeconds)); int64(t.TTLSeconds) < least {
		b.refuse(path.Child("ttlSeconds"), t.TTLSeconds,
			fmt.Sprintf("use %d or more: it must be at least %d, and at least loopWaitSeconds plus twice retryTimeoutSeconds", least, minTTL))
	}
	if seconds := t.PrimaryStartTimeoutSeconds; seconds != nil && *seconds < 0 {
		b.refuse(path.Child("primaryStartTimeoutSeconds"), *seconds, "use 0 or more")
	}
}
