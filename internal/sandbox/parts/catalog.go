package parts

// A Part is a set of programs that must come from one place, because their
// versions have to agree.
type Part struct {
	// Name is what progress lines and errors call the part.
	Name string
	// Setting is the environment variable that names a folder holding it.
	Setting string

	cacheName string
	programs  []program
	// conda is the conda-forge package that has the same programs, or "" if there is none that works.
	conda string
	// accept rejects a copy found on PATH that is known not to work.
	accept func(dir string) error
}

type program struct {
	name    string
	pin     string // the name of the .mod and .sum files in package tools that pin its version
	pkg     string
	ldflags string
}

const (
	etcdVersion       = "v3.7.4"
	pulumiVersion     = "v3.277.0"
	yamlHostVersion   = "v1.36.0"
	kubernetesMinor   = "37"
	kubernetesVersion = "v1." + kubernetesMinor + ".2"
	condaKubernetes   = "1.34.3"
	helmVersion       = "v4.3.2"
	condaHelm         = "4.2.0"
)

// The parts that Tenon's sandbox, demo and tests use.
var (
	Etcd = Part{
		Name:      "etcd",
		Setting:   "TENON_ETCD_DIR",
		cacheName: "etcd-" + etcdVersion,
		programs:  []program{{name: "etcd", pin: "parts", pkg: "go.etcd.io/etcd/server/v3"}},
		accept:    acceptEtcd,
	}
	Kubernetes = Part{
		Name:      "the Kubernetes control plane",
		Setting:   "TENON_KUBERNETES_DIR",
		cacheName: "kubernetes-" + kubernetesVersion,
		programs:  kubernetesPrograms("kube-apiserver", "kube-controller-manager", "kube-scheduler"),
		conda:     "kubernetes-server=" + condaKubernetes,
	}
	Kubectl = Part{
		Name:      "kubectl",
		Setting:   "TENON_KUBECTL_DIR",
		cacheName: "kubectl-" + kubernetesVersion,
		programs:  kubernetesPrograms("kubectl"),
		conda:     "kubernetes-client=" + condaKubernetes,
	}
	// Helm is for the tests to compare with. The providers never run it.
	Helm = Part{
		Name:      "helm",
		Setting:   "TENON_HELM_DIR",
		cacheName: "helm-" + helmVersion,
		programs:  []program{{name: "helm", pin: "helm", pkg: "helm.sh/helm/v4/cmd/helm"}},
		conda:     "kubernetes-helm=" + condaHelm,
	}
	// Pulumi includes the YAML language host, because the CLI warns unless the host is in the CLI's own folder.
	Pulumi = Part{
		Name:      "the Pulumi CLI",
		Setting:   "TENON_PULUMI_DIR",
		cacheName: "pulumi-" + pulumiVersion + "-yaml-" + yamlHostVersion,
		programs: []program{
			{
				name: "pulumi", pin: "parts", pkg: "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
				ldflags: "-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=" + pulumiVersion,
			},
			{name: "pulumi-language-yaml", pin: "yaml", pkg: "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml"},
		},
	}
)

func kubernetesPrograms(names ...string) []program {
	const set = " -X k8s.io/component-base/version."
	programs := make([]program, len(names))
	for i, name := range names {
		programs[i] = program{
			name: name, pin: "parts", pkg: "k8s.io/kubernetes/cmd/" + name,
			ldflags: set + "gitVersion=" + kubernetesVersion + set + "gitMajor=1" + set + "gitMinor=" + kubernetesMinor,
		}
	}
	return programs
}
