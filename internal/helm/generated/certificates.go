package generated

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"slices"
	"time"

	"tenon/internal/helm/render"
)

// dropBrokenChains makes a CA and its certificates change together: unless found has them all, as they are wanted, it keeps none.
func dropBrokenChains(found, wanted Set) {
	for _, root := range wanted.Values() {
		leaves := slices.DeleteFunc(wanted.Values(), func(v Value) bool { return v.issuer == "" || v.issuer != root.Text })
		if len(leaves) == 0 {
			continue
		}
		ca, isKept := found[root.CallID]
		isUnused := !isKept && len(root.Places) == 0 // nothing trusts this CA, so any will do
		if isUnused {
			ca = root
		}
		whole := ca.Args == root.Args && !slices.ContainsFunc(leaves, func(want Value) bool {
			have := found[want.CallID]
			return have.Args != want.Args || !isUnused && have.Signer != digest(ca.Text) && !isSignedBy(have.Text, ca.Text)
		})
		for _, want := range leaves {
			if have := found[want.CallID]; whole {
				have.Signer = digest(ca.Text)
				found[want.CallID] = have
			} else {
				delete(found, want.CallID)
			}
		}
		if !whole {
			delete(found, root.CallID)
		}
	}
}

// parse returns nil for a text that is no certificate.
func parse(text string) *x509.Certificate {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return nil
	}
	certificate, _ := x509.ParseCertificate(block.Bytes)
	return certificate
}

func isSignedBy(leaf, ca string) bool {
	signed, signer := parse(leaf), parse(ca)
	return signed != nil && signer != nil && signed.CheckSignatureFrom(signer) == nil
}

// isLike reports whether a recovered certificate has the names of the wanted one, and its own key if it has any.
func isLike(recovered, wanted Value) bool {
	have, want := parse(recovered.Text), parse(wanted.Text)
	if _, err := tls.X509KeyPair([]byte(recovered.Text), []byte(recovered.Key)); have == nil || want == nil || recovered.Key != "" && err != nil {
		return false
	}
	return have.Subject.CommonName == want.Subject.CommonName && have.IsCA == want.IsCA &&
		slices.Equal(have.DNSNames, want.DNSNames) && slices.EqualFunc(have.IPAddresses, want.IPAddresses, net.IP.Equal)
}

// renewal returns when a certificate that is in some object is past half its life. It is zero for any other value.
func (v Value) renewal() time.Time {
	certificate := parse(v.Text)
	if certificate == nil || len(v.Places) == 0 {
		return time.Time{}
	}
	return certificate.NotBefore.Add(certificate.NotAfter.Sub(certificate.NotBefore) / 2)
}

func (v Value) isDue(now time.Time) bool { return !v.renewal().IsZero() && now.After(v.renewal()) }

// Renewal returns when the first certificate is past half its life, or zero if there is none.
func (s Set) Renewal() (first time.Time) {
	for _, v := range s {
		if due := v.renewal(); !due.IsZero() && (first.IsZero() || due.Before(first)) {
			first = due
		}
	}
	return first
}

// FirstExpiry returns when the first certificate that is in some object expires, and whether there is any.
func (s Set) FirstExpiry() (first time.Time, found bool) {
	for _, v := range s {
		if certificate := parse(v.Text); certificate != nil && len(v.Places) > 0 && (!found || certificate.NotAfter.Before(first)) {
			first, found = certificate.NotAfter, true
		}
	}
	return first, found
}

// WithoutUnusedCertificates returns the set without the certificates that a render has not asked for, so that none of those falls due.
func (s Set) WithoutUnusedCertificates(used Set) Set {
	return merged(s.Of(render.ValueFunctions), used.Of(render.CertificateFunctions))
}
