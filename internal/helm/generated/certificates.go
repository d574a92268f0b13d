package generated

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"slices"
	"time"

	"tenon/internal/doc"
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

func halfLife(c *x509.Certificate) time.Time { return c.NotBefore.Add(c.NotAfter.Sub(c.NotBefore) / 2) }

// isDue reports whether the value is a certificate in some object that is past half its life.
func (v Value) isDue(now time.Time) bool {
	certificate := parse(v.Text)
	return certificate != nil && len(v.Places) > 0 && now.After(halfLife(certificate))
}

// Renewals returns, for each certificate in some objects, when it is past half its life. Of a bundle, only the first counts.
func Renewals(objects []doc.Object) map[string]time.Time {
	renewals := map[string]time.Time{}
	for _, t := range outputOf(objects).texts {
		if certificate := parse(t.content); certificate != nil {
			renewals[string(certificate.Raw)] = halfLife(certificate)
		}
	}
	return renewals
}
