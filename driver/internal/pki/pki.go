// Package pki makes a cluster's certificate authority and its certificate, and says when to renew them.
//
// An authority is replaced in three steps, so that nobody meets a certificate that they do not trust yet: its
// successor joins the trusted ones, much later that signs the certificate, and the old one leaves when it expires.
// Each step follows from the certificates' own dates, so there is no other state.
package pki

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
)

const (
	// TrustedKey is the entry of both Secrets that has the authorities to trust, the oldest first.
	TrustedKey = "ca.crt"
	// signingKey is the entry of the authority's Secret that has their keys, in the same order.
	signingKey = "ca.key"

	day             = 24 * time.Hour
	certificateLife = 90 * day
	authorityLife   = 3650 * day
	// backdating allows for a client whose clock is behind.
	backdating = time.Hour
)

// Data is that of a Secret.
type Data = map[string][]byte

// Due returns when the data of a certificate's Secret next has to change. That is now if it is not fit for the names.
func Due(data Data, names []string, now time.Time) time.Time {
	trusted, err := cert.ParseCertsPEM(data[TrustedKey])
	if err != nil {
		return now
	}
	leaf := fitLeaf(data, names, trusted[signerAmong(trusted, now)])
	if leaf == nil {
		return now
	}
	newest := trusted[len(trusted)-1]
	times := []time.Time{renewalOf(leaf), successionOf(newest), trusted[0].NotAfter}
	if signer := signerAmong(trusted, now); trusted[signer] != newest {
		times = append(times, handover(trusted[signer], trusted[signer+1]))
	}
	return slices.MinFunc(times, time.Time.Compare)
}

// Names returns the DNS names of the certificate in a Secret's data. There are none if it cannot be read.
func Names(data Data) []string {
	chain, err := cert.ParseCertsPEM(data[corev1.TLSCertKey])
	if err != nil {
		return nil
	}
	return chain[0].DNSNames
}

// Renew returns the data that the Secrets of the authority and the certificate should have now. Either may be nil at first.
// Store the authority's first.
func Renew(authority, certificate Data, cluster string, names []string, now time.Time) (newAuthority, newCertificate Data, _ error) {
	trusted, keys, err := readAuthority(authority, now)
	if err != nil {
		return nil, nil, err
	}
	if len(trusted) == 0 || !now.Before(successionOf(trusted[len(trusted)-1])) {
		successor, key, err := issue(&x509.Certificate{
			// A name of its own keeps a client from trying the wrong one of two authorities.
			Subject: pkix.Name{CommonName: cluster + " " + rand.Text()[:8]},
			IsCA:    true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign,
		}, authorityLife, nil, nil, now)
		if err != nil {
			return nil, nil, err
		}
		trusted, keys = append(trusted, successor), append(keys, key)
	}
	bundle, bundleErr := cert.EncodeCertificates(trusted...)
	signing, signingErr := encodeKeys(keys...)
	newAuthority = Data{TrustedKey: bundle, signingKey: signing}
	newCertificate = Data{TrustedKey: bundle, corev1.TLSCertKey: certificate[corev1.TLSCertKey], corev1.TLSPrivateKeyKey: certificate[corev1.TLSPrivateKeyKey]}

	signer := signerAmong(trusted, now)
	if leaf := fitLeaf(certificate, names, trusted[signer]); leaf == nil || !now.Before(renewalOf(leaf)) {
		err = issueLeaf(newCertificate, cluster, names, trusted[signer], keys[signer], now)
	}
	return newAuthority, newCertificate, errors.Join(bundleErr, signingErr, err)
}

// renewalOf leaves a third of a certificate's life in which to notice that renewing it fails.
func renewalOf(leaf *x509.Certificate) time.Time {
	return leaf.NotAfter.Add(-leaf.NotAfter.Sub(leaf.NotBefore) / 3)
}

// successionOf is when an authority gets a successor: with a fifth of its life left.
func successionOf(authority *x509.Certificate) time.Time {
	return authority.NotAfter.Add(-authority.NotAfter.Sub(authority.NotBefore) / 5)
}

// handover is when a successor starts to sign: halfway through the time in which both are trusted, however late it was made.
func handover(old, successor *x509.Certificate) time.Time {
	made := successor.NotBefore.Add(backdating)
	return made.Add(old.NotAfter.Sub(made) / 2)
}

func signerAmong(trusted []*x509.Certificate, now time.Time) (signer int) {
	for signer+1 < len(trusted) && !now.Before(handover(trusted[signer], trusted[signer+1])) {
		signer++
	}
	return signer
}

// fitLeaf returns the certificate in data, or nil unless it has its key, all of the names, and the signer's signature.
func fitLeaf(data Data, names []string, signer *x509.Certificate) *x509.Certificate {
	pair, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return nil
	}
	leaf, err := x509.ParseCertificate(pair.Certificate[0])
	if err != nil || leaf.CheckSignatureFrom(signer) != nil || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(leaf.DNSNames, name) }) {
		return nil
	}
	return leaf
}

// readAuthority leaves out the authorities that have expired. It refuses damaged data, since a new authority would lock clients out.
func readAuthority(data Data, now time.Time) (trusted []*x509.Certificate, keys []crypto.Signer, _ error) {
	if data == nil {
		return nil, nil, nil
	}
	all, err := cert.ParseCertsPEM(data[TrustedKey])
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", TrustedKey, err)
	}
	rest := data[signingKey]
	for _, authority := range all {
		var block *pem.Block
		if block, rest = pem.Decode(rest); block == nil {
			return nil, nil, fmt.Errorf("%s lacks the key of %s", signingKey, authority.Subject)
		}
		pair, err := tls.X509KeyPair(pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: authority.Raw}), pem.EncodeToMemory(block))
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", signingKey, err)
		}
		if now.Before(authority.NotAfter) {
			trusted, keys = append(trusted, authority), append(keys, pair.PrivateKey.(crypto.Signer))
		}
	}
	return trusted, keys, nil
}

func issueLeaf(into Data, cluster string, names []string, signer *x509.Certificate, signerKey crypto.Signer, now time.Time) error {
	leaf, key, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: cluster}, DNSNames: names, KeyUsage: x509.KeyUsageDigitalSignature,
		// Some engines show the same certificate to their peers.
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}, certificateLife, signer, signerKey, now)
	if err != nil {
		return err
	}
	var keyErr error
	into[corev1.TLSCertKey], err = cert.EncodeCertificates(leaf)
	into[corev1.TLSPrivateKeyKey], keyErr = encodeKeys(key)
	return errors.Join(err, keyErr)
}

// issue makes a key and its certificate, which signs itself if signer is nil.
func issue(template *x509.Certificate, life time.Duration, signer *x509.Certificate, signerKey crypto.Signer, now time.Time) (*x509.Certificate, crypto.Signer, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	if signer == nil {
		signer, signerKey = template, key
	}
	template.NotBefore, template.NotAfter = now.Add(-backdating), now.Add(life)
	raw, err := x509.CreateCertificate(rand.Reader, template, signer, key.Public(), signerKey)
	if err != nil {
		return nil, nil, err
	}
	issued, err := x509.ParseCertificate(raw)
	return issued, key, err
}

func encodeKeys(keys ...crypto.Signer) (text []byte, _ error) {
	for _, key := range keys {
		raw, err := x509.MarshalPKCS8PrivateKey(key)
		if err != nil {
			return nil, err
		}
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: raw})...)
	}
	return text, nil
}
