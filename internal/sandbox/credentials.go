package sandbox

import (
	"crypto/rand"
	"fmt"
	"os"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	servingCert      = "serving.crt"
	servingKey       = "serving.key"
	signingKey       = "service-account.key"
	tokenFile        = "tokens.csv"
	auditPolicyFile  = "audit-policy.yaml"
	systemKubeconfig = "system.kubeconfig"
)

// The controllers have an identity of their own, so that the audit log holds
// just the requests of the user's tools.
const (
	userName   = "tenon-user"
	systemName = "tenon-system"
)

const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    users: [` + userName + `]
  - level: None
`

func (d Dir) writeCredentials(server string) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		return err
	}
	signing, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	var tokens []byte
	for name, path := range map[string]string{userName: d.Kubeconfig(), systemName: d.path(systemKubeconfig)} {
		token := rand.Text()
		tokens = fmt.Appendf(tokens, "%s,%s,%s,system:masters\n", token, name, name)
		const context = "tenon-sandbox"
		err := clientcmd.WriteToFile(api.Config{
			CurrentContext: context,
			Contexts:       map[string]*api.Context{context: {Cluster: context, AuthInfo: name}},
			Clusters:       map[string]*api.Cluster{context: {Server: server, CertificateAuthorityData: certificate}},
			AuthInfos:      map[string]*api.AuthInfo{name: {Token: token}},
		}, path)
		if err != nil {
			return err
		}
	}
	for name, data := range map[string][]byte{
		servingCert: certificate, servingKey: key, signingKey: signing,
		tokenFile: tokens, auditPolicyFile: []byte(auditPolicy),
	} {
		if err := os.WriteFile(d.path(name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}
