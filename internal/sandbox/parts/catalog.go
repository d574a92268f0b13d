package parts

import "strings"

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
	// published lists the files in which the makers publish the programs for a platform.
	published func(system, arch string) []published
	// quick is set by Quick.
	quick bool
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

var controlPlane = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"}

// The parts that Tenon's sandbox, demo and tests use.
var (
	Etcd = Part{
		Name:      "etcd",
		Setting:   "TENON_ETCD_DIR",
		cacheName: "etcd-" + etcdVersion,
		programs:  []program{{name: "etcd", pin: "parts", pkg: "go.etcd.io/etcd/server/v3"}},
		published: publishedEtcd,
		accept:    acceptEtcd,
	}
	Kubernetes = Part{
		Name:      "the Kubernetes control plane",
		Setting:   "TENON_KUBERNETES_DIR",
		cacheName: "kubernetes-" + kubernetesVersion,
		programs:  kubernetesPrograms(controlPlane...),
		published: publishedControlPlane,
		conda:     "kubernetes-server=" + condaKubernetes,
	}
	Kubectl = Part{
		Name:      "kubectl",
		Setting:   "TENON_KUBECTL_DIR",
		cacheName: "kubectl-" + kubernetesVersion,
		programs:  kubernetesPrograms("kubectl"),
		published: publishedKubectl,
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
		published: publishedPulumi,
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

func publishedEtcd(system, arch string) []published {
	const release = "github.com/etcd-io/etcd/releases/download/" + etcdVersion + "/"
	extension := ".zip"
	if system == "linux" {
		extension = ".tar.gz"
	}
	return []published{{release + "etcd-" + etcdVersion + "-" + system + "-" + arch + extension, release + "SHA256SUMS"}}
}

func publishedPulumi(system, arch string) []published {
	const release = "github.com/pulumi/pulumi/releases/download/" + pulumiVersion + "/"
	extension := ".tar.gz"
	if system == "windows" {
		extension = ".zip"
	}
	if arch == "amd64" {
		arch = "x64"
	}
	return []published{{
		release + "pulumi-" + pulumiVersion + "-" + system + "-" + arch + extension,
		release + "pulumi-" + strings.TrimPrefix(pulumiVersion, "v") + "-checksums.txt",
	}}
}

// publishedControlPlane is empty except on Linux, the only system for which Kubernetes publishes its servers.
func publishedControlPlane(system, arch string) (files []published) {
	if system != "linux" {
		return nil
	}
	for _, name := range controlPlane {
		files = append(files, publishedKubernetes(system, arch, name))
	}
	return files
}

func publishedKubectl(system, arch string) []published {
	return []published{publishedKubernetes(system, arch, Executable("kubectl"))}
}

func publishedKubernetes(system, arch, name string) published {
	file := "dl.k8s.io/release/" + kubernetesVersion + "/bin/" + system + "/" + arch + "/" + name
	return published{file, file + ".sha256"}
}
