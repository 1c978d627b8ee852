package pki

import (
	"bytes"
	"crypto/x509"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"k8s.io/client-go/util/cert"
)

var (
	names = []string{"shop-primary", "*.shop-peers.store"}
	start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
)

func renew(t *testing.T, authority, certificate Data, now time.Time) (_, _ Data) {
	t.Helper()
	authority, certificate, err := Renew(authority, certificate, "shop", names, now)
	if err != nil {
		t.Fatal(err)
	}
	return authority, certificate
}

// verify has a client with one version of the Secret connect to a member with another.
func verify(client, server Data, now time.Time) error {
	roots, err := cert.NewPoolFromBytes(client[TrustedKey])
	if err != nil {
		return err
	}
	leaf, err := cert.ParseCertsPEM(server["tls.crt"])
	if err == nil {
		_, err = leaf[0].Verify(x509.VerifyOptions{Roots: roots, DNSName: "shop-0.shop-peers.store", CurrentTime: now})
	}
	return err
}

// The kubelet brings each Pod a changed Secret in its own time, so each version must work with the one before, both ways.
func TestThirtyYearsOfRenewalsLockNobodyOut(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	authority, certificate := renew(t, nil, nil, start)
	bundles := map[string]bool{}
	history := map[time.Time]Data{}
	for now := start; now.Before(start.AddDate(30, 0, 0)); {
		due := Due(certificate, names, now)
		if !due.After(now) {
			t.Fatalf("at %s, what was just renewed is due again", now)
		}
		if _, early := renew(t, authority, certificate, due.Add(-time.Second)); !maps.EqualFunc(early, certificate, bytes.Equal) {
			t.Fatalf("something changes before it is due at %s", due)
		}
		// The operator may be away for weeks.
		now = due.Add(time.Duration(dice.IntN(2)*dice.IntN(25)) * day)
		before := certificate
		authority, certificate = renew(t, authority, certificate, now)
		for _, pair := range [][2]Data{{before, certificate}, {certificate, before}, {certificate, certificate}} {
			if err := verify(pair[0], pair[1], now); err != nil {
				t.Fatalf("at %s: %v", now, err)
			}
		}
		for since, copied := range history {
			if now.Sub(since) > 300*day {
				delete(history, since)
			} else if err := verify(copied, certificate, now); err != nil {
				t.Fatalf("at %s, a client that copied the authority at %s: %v", now, since, err)
			}
		}
		history[now], bundles[string(certificate[TrustedKey])] = certificate, true
	}
	// The first authority alone, and then three that come and three that go.
	if len(bundles) != 7 {
		t.Errorf("there were %d sets of authorities, want 7", len(bundles))
	}
}

func TestAnUnfitCertificateIsDueAtOnceAndKeepsItsAuthority(t *testing.T) {
	authority, good := renew(t, nil, nil, start)
	_, other := renew(t, nil, nil, start)
	_, narrow, _ := Renew(authority, nil, "shop", names[:1], start)
	for reason, damage := range map[string]Data{
		"a name is missing": narrow, "the key is another's": {"tls.key": other["tls.key"]}, "no authority is named": {TrustedKey: nil},
		"another has signed it": {"tls.crt": other["tls.crt"], "tls.key": other["tls.key"]},
	} {
		unfit := maps.Clone(good)
		maps.Copy(unfit, damage)
		_, mended := renew(t, authority, unfit, start)
		if err := verify(good, mended, start); err != nil || Due(unfit, names, start).After(start) || !Due(mended, names, start).After(start) {
			t.Errorf("%s: got %v, and it is due at %s", reason, err, Due(unfit, names, start))
		}
	}
}

func TestADamagedAuthorityIsNotReplaced(t *testing.T) {
	authority, _ := renew(t, nil, nil, start)
	other, _ := renew(t, nil, nil, start)
	for _, damaged := range []Data{{}, {TrustedKey: authority[TrustedKey]}, {TrustedKey: authority[TrustedKey], signingKey: other[signingKey]}} {
		if _, _, err := Renew(damaged, nil, "shop", names, start); err == nil {
			t.Errorf("an authority with %d entries is accepted", len(damaged))
		}
	}
}
