package plan

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// Keeper is the manager that holds fields which we once owned but the program
// never declared. It never writes a value.
const Keeper = "tenon-keeper"

// KeeperAt returns the keeper's entry for paths written in the given version.
func KeeperAt(apiVersion string) field.Manager {
	return field.Manager{Name: Keeper, Operation: field.Update, APIVersion: apiVersion}
}

// personsKeeper begins the name under which the keeper holds what was released from a person's tool. The tool's name follows.
const personsKeeper = Keeper + "-for-"

// KeeperOf returns the keeper's entry for the fields that are released from m.
func KeeperOf(m field.Manager) field.Manager {
	keeper := KeeperAt(m.APIVersion)
	if StandsForPerson(m) {
		keeper.Name = personsKeeper + strings.TrimPrefix(m.Name, personsKeeper)
	}
	return keeper
}

// IsKeeper reports whether m is the keeper.
func IsKeeper(m field.Manager) bool {
	return (m.Name == Keeper || strings.HasPrefix(m.Name, personsKeeper)) && m.Operation == field.Update
}

// StandsForPerson reports whether m's fields are known to be a person's work, even if they have been released since.
func StandsForPerson(m field.Manager) bool {
	return IsPerson(m) && m.Name != "before-first-apply" || strings.HasPrefix(m.Name, personsKeeper)
}

// ClientSideManager is the name that a new resource writes under without server-side apply.
const ClientSideManager = "pulumi-kubernetes"

// The names under which earlier Pulumi providers wrote without server-side apply.
var (
	clientSideNames = []string{ClientSideManager, ClientSideManager + ".exe"}
	binaryNames     = []string{"pulumi-resource-kubernetes", "pulumi-resource-kubernetes.exe"}
)

// isUs reports whether m is this resource's own manager, by its new name or an old one.
func (p *planner) isUs(m field.Manager) bool {
	return m.Subresource == "" && m.Name == p.Manager || p.Last.isManager(m)
}

// IsPulumis reports whether m has a name that a Pulumi provider gives to its managers.
func IsPulumis(m field.Manager) bool { return strings.HasPrefix(m.Name, "pulumi-") }

// wroteForUs reports whether m wrote on this resource's behalf, under today's name or an earlier one.
func (p *planner) wroteForUs(m field.Manager) bool {
	return p.isUs(m) || p.Scope.wroteEarlier(p.Live, m) || p.adoptsFrom(m)
}

var personsTools = []string{
	"kubectl", "kubectl-annotate", "kubectl-autoscale", "kubectl-client-side-apply", "kubectl-create",
	"kubectl-edit", "kubectl-expose", "kubectl-label", "kubectl-last-applied", "kubectl-patch",
	"kubectl-replace", "kubectl-rollout", "kubectl-run", "kubectl-set", "kubectl-taint", "k9s",
	// The server gives this name to whatever was written before it tracked owners.
	"before-first-apply",
}

// IsPerson reports whether m is a tool that a person runs by hand.
func IsPerson(m field.Manager) bool {
	return slices.Contains(personsTools, strings.TrimSuffix(m.Name, ".exe"))
}

var deployers = []string{"helm", "helm-controller", "kustomize-controller", "argocd-controller", "argocd-application-controller", "Terraform", "kapp"}

// isDeployer reports whether m is known to apply somebody's declared intent, as we do.
func isDeployer(m field.Manager) bool {
	return slices.Contains(deployers, strings.TrimSuffix(m.Name, ".exe")) || IsPulumis(m) || IsKeeper(m)
}

// DeclaresObjects reports whether m is a person's tool, or one besides Pulumi that applies what somebody has declared.
func DeclaresObjects(m field.Manager) bool {
	return m.Subresource == "" && !IsPulumis(m) && !IsKeeper(m) && m.Name != "before-first-apply" && (IsPerson(m) || isDeployer(m))
}

// A generated name has the official provider's form, eight hex digits after a
// prefix. The first three are random. The last five are a checksum of those,
// the stack and the object, so an object can tell which stack wrote it even if
// that stack's state never recorded the write.
var generatedName = regexp.MustCompile(`^pulumi-kubernetes-([0-9a-f]{3})[0-9a-f]{5}$`)

// NameVariants is how many manager names one stack has for one object.
const NameVariants = 1 << 12

// ManagerName returns one of a stack's manager names for an object.
func ManagerName(stack string, ref object.Ref, variant int) string {
	// The namespace is left out: a cluster-scoped object's inputs may have one.
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %q", variant, stack, ref.GroupKind, ref.Name))
	return fmt.Sprintf("pulumi-kubernetes-%03x%.5s", variant, fmt.Sprintf("%x", sum))
}

// IsNameOf reports whether ManagerName gives the name for this stack and object.
func IsNameOf(name, stack string, ref object.Ref) bool {
	match := generatedName.FindStringSubmatch(name)
	if match == nil {
		return false
	}
	variant, _ := strconv.ParseInt(match[1], 16, 0)
	return name == ManagerName(stack, ref, int(variant))
}
