package api

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"tenon/internal/provider/schema"
)

// This file tells Pulumi's generators how the published SDKs are laid out, so that the code of
// `pulumi import` and `pulumi convert` compiles against them. Typed CRD packages have the same layout.

// options are a generator's.
type options = map[string]any

func languages(byName options) schema.Language {
	encoded := schema.Language{}
	for name, value := range byName {
		encoded[name], _ = json.Marshal(value) // it holds only text and flags
	}
	return encoded
}

func baseLanguages(types Types) schema.Language {
	folders := foldersOf(types)
	maps.Copy(folders, map[string]string{"helm.sh/v3": "helm/v3", "helm.sh/v4": "helm/v4", "kustomize/v2": "kustomize/v2", "yaml/v2": "yaml/v2"})
	all := layout("github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes", folders)
	all.golang["internalModuleName"] = "utilities"
	return all.encode()
}

func extensionLanguages(name, baseVersion string, types Types) schema.Language {
	all := layout(name+"/kubernetes", foldersOf(types))
	all.nodejs["dependencies"] = options{"@pulumi/kubernetes": "^" + baseVersion}
	all.python["requires"] = options{"pulumi-kubernetes": ">=" + baseVersion + ",<5.0.0"}
	all.csharp["packageReferences"] = options{"Pulumi": "3.*", "Pulumi.Kubernetes": baseVersion}
	all.java["dependencies"] = options{"com.pulumi:kubernetes": baseVersion}
	return all.encode()
}

type generators struct{ nodejs, python, golang, csharp, java options }

func (g generators) encode() schema.Language {
	return languages(options{"nodejs": g.nodejs, "python": g.python, "go": g.golang, "csharp": g.csharp, "java": g.java})
}

// layout returns the generators' options. folders leads from each module of the schema to its folder in an SDK.
func layout(goRoot string, folders map[string]string) generators {
	const compatibility = "kubernetes20"
	aliases, namespaces, packages := options{}, options{}, options{}
	for module, folder := range folders {
		aliases[path.Join(goRoot, folder)] = strings.NewReplacer("/", "", "_", "").Replace(folder)
		namespaces[module], packages[module] = dotnetNamespace(folder), strings.ReplaceAll(folder, "/", ".")
	}
	return generators{
		nodejs: options{"moduleToPackage": folders, "compatibility": compatibility, "disableUnionOutputTypes": true, "respectSchemaVersion": true},
		python: options{
			"moduleNameOverrides": folders, "compatibility": compatibility, "inputTypes": "classes-and-dicts",
			"pyproject": options{"enabled": true}, "respectSchemaVersion": true,
		},
		golang: options{
			"importBasePath": goRoot, "moduleToPackage": folders, "packageImportAliases": aliases,
			"generateResourceContainerTypes": true, "generateExtraInputTypes": true, "respectSchemaVersion": true,
		},
		csharp: options{"namespaces": namespaces, "compatibility": compatibility, "dictionaryConstructors": true, "respectSchemaVersion": true},
		java:   options{"packages": packages},
	}
}

// foldersOf gives each module the first label of its group: gateway.networking.k8s.io/v1 is gateway/v1.
// A group takes more labels if another starts alike, or if every SDK already has a folder or a file of that name.
func foldersOf(types Types) map[string]string {
	versions := map[string]map[string]bool{}
	for name := range types {
		group, version, _ := name.Parts()
		if versions[group] == nil {
			versions[group] = map[string]bool{}
		}
		versions[group][version] = true
	}
	start := func(group string, labels int) string {
		all := strings.Split(group, ".")
		return strings.ReplaceAll(strings.Join(all[:min(labels, len(all))], "_"), "-", "_")
	}
	groups, folders := slices.Collect(maps.Keys(versions)), map[string]string{}
	for _, group := range groups {
		labels := 1
		if slices.Contains([]string{"index", "internal", "meta", "provider", "types", "utilities"}, start(group, 1)) {
			labels++
		}
		for labels <= strings.Count(group, ".") && slices.ContainsFunc(groups, func(other string) bool {
			return other != group && start(other, labels) == start(group, labels)
		}) {
			labels++
		}
		for version := range versions[group] {
			folders[group+"/"+version] = start(group, labels) + "/" + strings.ReplaceAll(version, "-", "_")
		}
	}
	return folders
}

// dotnetNamespace turns flowcontrol/v1beta1 into FlowControl.V1Beta1.
func dotnetNamespace(folder string) string {
	group, version, _ := strings.Cut(folder, "/")
	for _, spelling := range []string{"AdmissionRegistration", "ApiExtensions", "ApiRegistration", "AuditRegistration", "FlowControl", "StorageMigration"} {
		if strings.EqualFold(group, spelling) {
			group = spelling
		}
	}
	return Capitalize(group) + "." + strings.NewReplacer("alpha", "Alpha", "beta", "Beta").Replace(Capitalize(version))
}

// propertyLanguages renames a field for C#, where a member may neither have its class's name nor a dollar sign.
func propertyLanguages(typeName, field string) schema.Language {
	switch name := Capitalize(field); {
	case name == typeName:
		return languages(options{"csharp": options{"name": name + "Value"}})
	case strings.HasPrefix(field, "$"):
		return languages(options{"csharp": options{"name": name}})
	}
	return nil
}

// Capitalize turns a field's name into a part of a type's: max-age becomes MaxAge.
func Capitalize(field string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return strings.ContainsRune("$-./", r) }) {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}
