package sandbox

import (
	"bytes"
	"context"
	"os/exec"
	"path/filepath"
	"slices"

	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

// startControlPlane returns the controllers' connection to the new cluster.
func (s *Sandbox) startControlPlane(ctx, running context.Context, etcd, kubernetes string) (*rest.Config, error) {
	ports, err := reservePorts(3)
	if err != nil {
		return nil, err
	}
	etcdURL, peerURL, apiPort := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1], ports[2]
	if err := s.Dir.writeCredentials("https://127.0.0.1:" + apiPort); err != nil {
		return nil, err
	}
	if err := s.Dir.startEgressProxy(running); err != nil {
		return nil, err
	}
	file := s.Dir.path

	err = s.run(running, filepath.Join(etcd, "etcd"),
		"--data-dir="+file("etcd"), "--unsafe-no-fsync", "--log-level=warn",
		"--listen-client-urls="+etcdURL, "--advertise-client-urls="+etcdURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL)
	if err != nil {
		return nil, err
	}
	err = s.run(running, filepath.Join(kubernetes, "kube-apiserver"),
		"--etcd-servers="+etcdURL,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+apiPort,
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
		"--egress-selector-config-file="+file(egressConfigFile),
		"--tls-cert-file="+file(servingCert), "--tls-private-key-file="+file(servingKey),
		"--token-auth-file="+file(tokenFile), "--authorization-mode=RBAC",
		"--service-account-issuer=tenon-sandbox",
		"--service-account-key-file="+file(signingKey), "--service-account-signing-key-file="+file(signingKey),
		"--audit-policy-file="+file(auditPolicyFile), "--audit-log-path="+s.Dir.AuditLog(), "--audit-log-maxsize=1000",
		// With no node controller, nothing would lift the taint that this plugin sets.
		"--disable-admission-plugins=TaintNodesByCondition", "--allow-privileged")
	if err != nil {
		return nil, err
	}

	system, err := clientConfig(file(systemKubeconfig))
	if err != nil {
		return nil, err
	}
	core, err := corev1.NewForConfig(system)
	if err != nil {
		return nil, err
	}
	err = s.await(ctx, "the API server", func(ctx context.Context) error {
		return core.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
	if err != nil {
		return nil, err
	}

	// The default request limits would make the controllers the slowest part of any run.
	common := []string{
		"--kubeconfig=" + file(systemKubeconfig), "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=1000", "--kube-api-burst=2000",
	}
	err = s.run(running, filepath.Join(kubernetes, "kube-controller-manager"), append(slices.Concat(common, s.controllerFlags),
		"--controllers=*,-nodelifecycle", "--flex-volume-plugin-dir="+file("volume-plugins"),
		"--service-account-private-key-file="+file(signingKey), "--root-ca-file="+file(servingCert))...)
	if err != nil {
		return nil, err
	}
	scheduler := filepath.Join(kubernetes, "kube-scheduler")
	if hasInsecurePort(ctx, scheduler) {
		common = append(common, "--port=0")
	}
	return system, s.run(running, scheduler, common...)
}

// hasInsecurePort reports whether a scheduler would serve plain HTTP on every interface, as it does before Kubernetes 1.23.
func hasInsecurePort(ctx context.Context, scheduler string) bool {
	help, _ := exec.CommandContext(ctx, scheduler, "--help").Output() // a program that cannot run fails when it is started
	return bytes.Contains(help, []byte(" --port int"))
}
