package api

import (
	"maps"
	"slices"

	"tenon/internal/provider/schema"
)

// This file has the parts of the schema that no Kubernetes type stands behind.

type (
	property   = schema.Property
	properties = schema.Properties
)

func text(about string) property     { return property{Type: "string", Description: about} }
func flag(about string) property     { return property{Type: "boolean", Description: about} }
func integer(about string) property  { return property{Type: "integer", Description: about} }
func anything(about string) property { return property{Ref: "pulumi.json#/Any", Description: about} }
func asset(about string) property    { return property{Ref: "pulumi.json#/Asset", Description: about} }

func ref(name, about string) property {
	return property{Ref: "#/types/" + base + ":" + name, Description: about}
}

// listOf and mapOf take their description from the item.
func listOf(item property) property {
	about := item.Description
	item.Description = ""
	return property{Type: "array", Items: &item, Description: about}
}

func mapOf(item property) property {
	all := listOf(item)
	return property{Type: "object", AdditionalProperties: all.Items, Description: all.Description}
}

// fromEnv has an SDK read a setting from the environment if the program gives none.
func fromEnv(variable string, p property) property {
	p.DefaultInfo = &schema.Default{Environment: []string{variable}}
	return p
}

func merged(some, more properties) properties {
	all := maps.Clone(some)
	maps.Copy(all, more)
	return all
}

// settings gives no DefaultInfo to Tenon's own. An SDK would store the variable's value in the state, where it would outlive the variable.
func settings() properties {
	return properties{
		"kubeconfig":            fromEnv("KUBECONFIG", text("A kubeconfig's path or content.")),
		"context":               text("The context to use, in place of the kubeconfig's current one."),
		"cluster":               text("The cluster to use, in place of the context's."),
		"namespace":             text("The namespace of objects that name none. The default is the context's."),
		"clusterIdentifier":     text("Your own name for the cluster. While it stays the same, no other setting replaces the provider."),
		"renderYamlToDirectory": text("A folder to which objects are written as files, in place of a cluster."),
		"alwaysRender":          flag("With renderYamlToDirectory, writes the files of unchanged resources too."),
		"strictMode":            flag("Forbids the default provider, and any provider without kubeconfig and context."),
		"kubeClientSettings":    ref("index:KubeClientSettings", "Limits on the requests to the API server."),
		"helmReleaseSettings":   ref("index:HelmReleaseSettings", "Helm's storage driver and paths."),

		"deleteUnreachable":           fromEnv("PULUMI_K8S_DELETE_UNREACHABLE", flag("Drops the resources of an unreachable cluster from the state.")),
		"skipUpdateUnreachable":       fromEnv("PULUMI_K8S_SKIP_UPDATE_UNREACHABLE", flag("Leaves the resources of an unreachable cluster as they are.")),
		"enableConfigMapMutable":      fromEnv("PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE", flag("Updates a ConfigMap's data in place, and does not replace it.")),
		"enableSecretMutable":         fromEnv("PULUMI_K8S_ENABLE_SECRET_MUTABLE", flag("Updates a Secret's data in place, and does not replace it.")),
		"enablePatchForce":            fromEnv("PULUMI_K8S_ENABLE_PATCH_FORCE", flag("Takes declared fields from any other manager that holds them.")),
		"enableServerSideApply":       fromEnv("PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY", flag("Chooses client-side apply if it is false. The default is true.")),
		"upsertExistingObjects":       fromEnv("PULUMI_K8S_UPSERT_EXISTING_OBJECTS", flag("Lets a create adopt an object that exists already.")),
		"suppressDeprecationWarnings": fromEnv("PULUMI_K8S_SUPPRESS_DEPRECATION_WARNINGS", flag("Hides the warnings about deprecated API versions.")),
		"suppressHelmHookWarnings":    fromEnv("PULUMI_K8S_SUPPRESS_HELM_HOOK_WARNINGS", flag("Hides the warnings that a Chart's hooks do not run.")),

		"yield":             text("Tenon only: more fields to leave to the controllers that write them, or false for none."),
		"awaitAll":          flag("Tenon only: also waits until custom resources are healthy, in Releases too. The default is PULUMI_K8S_AWAIT_ALL."),
		"healthRules":       mapOf(mapOf(anything("Tenon only: more rules of health, by Kind.group, such as {\"Widget.example.com\": {\"ready\": [\"condition=Ready\"]}}."))),
		"giveBack":          flag("Tenon only: if it is false, a Patch does not restore the values that it overwrote."),
		"leanState":         flag("Tenon only: packs the large schemas of components' CRDs in the state. On unless false."),
		"deleteGuard":       flag("Tenon only: by default, the delete of a Namespace or a CRD is refused if it would take something that is known to be another's. true also refuses in doubt, and false only warns."),
		"providerSettings":  mapOf(mapOf(anything("Tenon only: stack configuration that gives Tenon's own settings to explicit providers, by their resource names or *."))),
		"helmIntegers":      flag("Tenon only: templates see whole numbers as integers."),
		"helmUpgradeCrds":   flag("Tenon only: by default, a Release upgrades a CRD of its crds folder when the chart's version changes and nothing can be lost. true applies the folder in every upgrade, and false in none."),
		"allowCrdChanges":   text("Tenon only: the CRDs that may get a schema under which existing objects lose a field or become invalid: their names with commas between them, or true for all."),
		"helmDrift":         text("Tenon only: what to do about changes that others make to a Release's objects: by default a person's are restored after a refresh. mend restores all, report none, and off does not look."),
		"helmHooks":         text("Tenon only: install and upgrade hooks run by default. This names the Charts whose delete hooks run too: true for all, or their resource names with commas between them. false runs no hook."),
		"helmChartHooks":    text("Tenon only: for Charts that were installed without their hooks, a JSON map from a resource name to upgrade, install or skip."),
		"helmKeepGenerated": flag("Tenon only: unless this is false, a Chart or a Release keeps the values, such as passwords, that its templates make anew on each render."),
	}
}

func ownTypes() map[string]schema.ObjectType {
	object := func(about string, p properties) schema.ObjectType {
		return schema.ObjectType{Type: "object", Description: about, Properties: p}
	}
	repository := func(file func(string) property) schema.ObjectType {
		return object("The repository that a chart comes from.", properties{
			"repo":     text("The repository's URL."),
			"username": text("The user to log in as."),
			"password": {Type: "string", Secret: true, Description: "That user's password."},
			"caFile":   file("The authorities that the repository's certificate is checked against."),
			"certFile": file("A client certificate."),
			"keyFile":  file("The client certificate's key."),
		})
	}
	status := object("A release's latest revision.", properties{
		"appVersion": text("The version of the application in the chart."),
		"chart":      text("The chart's name."),
		"name":       text("The release's name."),
		"namespace":  text("The release's namespace."),
		"revision":   integer("The revision's number."),
		"status":     text("Helm's word for the outcome, such as deployed or failed."),
		"version":    text("The chart's version."),
	})
	status.Required = []string{"status"}
	status.Language = languages(options{"nodejs": options{"requiredOutputs": slices.Sorted(maps.Keys(status.Properties))}})
	return map[string]schema.ObjectType{
		"kubernetes:index:KubeClientSettings": object("Limits on the requests to the API server.", properties{
			"qps":     fromEnv("PULUMI_K8S_CLIENT_QPS", property{Type: "number", Description: "The most requests a second."}),
			"burst":   fromEnv("PULUMI_K8S_CLIENT_BURST", integer("How many requests may exceed that rate at once.")),
			"timeout": fromEnv("PULUMI_K8S_CLIENT_TIMEOUT", integer("The seconds after which a request is given up.")),
		}),
		"kubernetes:index:HelmReleaseSettings": object("Helm's storage driver and paths.", properties{
			"driver":               fromEnv("PULUMI_K8S_HELM_DRIVER", text("Where Helm stores releases, such as secret or configmap.")),
			"pluginsPath":          fromEnv("PULUMI_K8S_HELM_PLUGINS_PATH", text("The folder of Helm's plugins.")),
			"registryConfigPath":   fromEnv("PULUMI_K8S_HELM_REGISTRY_CONFIG_PATH", text("The file of logins to OCI registries.")),
			"repositoryCache":      fromEnv("PULUMI_K8S_HELM_REPOSITORY_CACHE", text("The folder in which repositories' indexes are kept.")),
			"repositoryConfigPath": fromEnv("PULUMI_K8S_HELM_REPOSITORY_CONFIG_PATH", text("The file that lists the named repositories.")),
		}),
		"kubernetes:helm.sh/v3:ReleaseStatus":  status,
		"kubernetes:helm.sh/v3:RepositoryOpts": repository(text),
		"kubernetes:helm.sh/v4:RepositoryOpts": repository(asset),
		"kubernetes:helm.sh/v4:PostRenderer": object("A program that edits a chart's rendered YAML, from standard input to standard output.", properties{
			"command": text("The program's path."),
			"args":    listOf(text("Its arguments.")),
		}),
	}
}

const releaseToken = "kubernetes:helm.sh/v3:Release"

func chartInputs() properties {
	return properties{
		"chart":            text("The chart: a folder, an archive, a URL, an OCI reference, or its name in a repository."),
		"version":          text("The chart's version, or a range. The default is the latest."),
		"devel":            flag("Counts prereleases when the latest version is chosen."),
		"name":             text("The release's name. The default comes from the resource's name."),
		"namespace":        text("The release's namespace."),
		"values":           mapOf(anything("Values for the templates. They win over valueYamlFiles.")),
		"valueYamlFiles":   listOf(asset("Files of values. A later one wins.")),
		"dependencyUpdate": flag("Fetches the chart's dependencies first."),
		"skipCrds":         flag("Leaves out the chart's crds folder."),
		"skipAwait":        flag("Does not wait until the objects are ready."),
		"verify":           flag("Checks the chart's signature."),
	}
}

func releaseInputs() properties {
	return merged(chartInputs(), properties{
		"repositoryOpts":           ref("helm.sh/v3:RepositoryOpts", "The repository that the chart comes from."),
		"keyring":                  text("The file of public keys for verify."),
		"postrender":               text("A program that edits the rendered YAML."),
		"description":              text("A note for the release's history."),
		"timeout":                  integer("The seconds to wait for each operation."),
		"maxHistory":               integer("The most revisions to keep. 0 keeps all."),
		"allowNullValues":          flag("Passes nulls among the values on to the chart."),
		"atomic":                   flag("Undoes an install or an upgrade that fails."),
		"cleanupOnFail":            flag("Deletes the objects that a failed upgrade added."),
		"createNamespace":          flag("Creates the namespace if it does not exist."),
		"disableCRDHooks":          flag("Concerns the crd-install hooks of Helm 2."),
		"disableOpenapiValidation": flag("Does not check the rendered objects against the cluster's schemas."),
		"disableWebhooks":          flag("Runs none of the chart's hooks."),
		"forceUpdate":              flag("Replaces each object's content, as Helm's --force does."),
		"lint":                     flag("Asks for the chart to be linted."),
		"recreatePods":             flag("Asks for the release's pods to be restarted on an upgrade."),
		"renderSubchartNotes":      flag("Renders the notes of subcharts too."),
		"replace":                  flag("Reuses the name of a release that was uninstalled or has failed."),
		"resetValues":              flag("Starts an upgrade from the chart's default values."),
		"reuseValues":              flag("Starts an upgrade from the last revision's values."),
		"takeOwnership":            flag("Takes over objects that exist already and are not the release's."),
		"waitForJobs":              flag("Also waits until the release's Jobs have finished."),
		"manifest":                 mapOf(anything("Has no effect.")),
		"resourceNames":            mapOf(listOf(text("The names of the release's objects, by kind."))),
	})
}

func ownResources() map[string]schema.ObjectType {
	component := func(about string, inputs properties) schema.ObjectType {
		return schema.ObjectType{
			Type: "object", IsComponent: true, Description: about,
			Properties: properties{"resources": listOf(anything("The resources of the objects."))},
			InputProperties: merged(inputs, properties{
				"resourcePrefix": text("The start of each child resource's name. The default is this resource's name."),
				"skipAwait":      flag("Does not wait until the objects are ready."),
			}),
		}
	}
	return map[string]schema.ObjectType{
		releaseToken: {
			Type: "object", Description: "A Helm release, as the helm command would install it.",
			InputProperties: merged(releaseInputs(), properties{"compat": text("The SDKs set this. Leave it out.")}),
			Properties:      merged(releaseInputs(), properties{"status": ref("helm.sh/v3:ReleaseStatus", "The latest revision.")}),
			Required:        []string{"chart", "status"},
		},
		"kubernetes:helm.sh/v4:Chart": component("Renders a Helm chart, and manages each of its objects as a resource. It makes no Helm release.",
			merged(chartInputs(), properties{
				"repositoryOpts": ref("helm.sh/v4:RepositoryOpts", "The repository that the chart comes from."),
				"postRenderer":   ref("helm.sh/v4:PostRenderer", "A program that edits the rendered YAML."),
				"keyring":        asset("The public keys for verify."),
				"includeHooks":   flag("With renderYamlToDirectory, also writes the chart's hooks."),
				"plainHttp":      flag("Talks to an OCI registry without TLS."),
			})),
		"kubernetes:kustomize/v2:Directory": component("Builds a kustomization, and manages each of its objects as a resource.", properties{
			"directory": text("The kustomization's folder or git URL."),
			"namespace": text("The namespace of objects that name none."),
		}),
		"kubernetes:yaml/v2:ConfigFile": component("Manages each object of a YAML file as a resource.", properties{
			"file": text("The file's path or URL."),
		}),
		"kubernetes:yaml/v2:ConfigGroup": component("Manages each object of several files, texts and values as a resource.", properties{
			"files": listOf(text("Paths, glob patterns or URLs.")),
			"yaml":  text("Objects as YAML."),
			"objs":  listOf(anything("Objects as values.")),
		}),
	}
}
