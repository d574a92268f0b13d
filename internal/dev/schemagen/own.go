package main

import (
	"maps"
	"strings"
)

// This file has the parts of the schema that no Kubernetes type stands behind.

var (
	anything = property{Ref: "pulumi.json#/Any"}
	asset    = property{Ref: "pulumi.json#/Asset"}
	password = property{Type: "string", Secret: true}
)

func listOf(p property) property { return property{Type: "array", Items: &p} }
func mapOf(p property) property  { return property{Type: "object", AdditionalProperties: &p} }
func ref(name string) property   { return property{Ref: "#/types/kubernetes:" + name} }

// with returns the properties with more, by name, that are all of one type.
func with(base properties, p property, names string) properties {
	all := properties{}
	maps.Copy(all, base)
	for name := range strings.FieldsSeq(names) {
		all[name] = p
	}
	return all
}

var settings = with(with(
	properties{"kubeClientSettings": ref("index:KubeClientSettings"), "helmReleaseSettings": ref("index:HelmReleaseSettings")},
	text, "cluster clusterIdentifier context helmDrift helmHooks kubeconfig namespace renderYamlToDirectory yield"),
	flag, `alwaysRender deleteGuard deleteUnreachable enableConfigMapMutable enablePatchForce enableSecretMutable enableServerSideApply giveBack
		helmIntegers helmKeepGenerated helmUpgradeCrds leanState skipUpdateUnreachable strictMode suppressDeprecationWarnings suppressHelmHookWarnings upsertExistingObjects`)

func plain(p properties) objectType { return objectType{Type: "object", Properties: p} }

var ownTypes = map[string]objectType{
	"kubernetes:index:KubeClientSettings":  plain(properties{"burst": integer, "qps": number, "timeout": integer}),
	"kubernetes:index:HelmReleaseSettings": plain(with(nil, text, "driver pluginsPath registryConfigPath repositoryCache repositoryConfigPath")),
	"kubernetes:helm.sh/v3:ReleaseStatus":  plain(with(properties{"revision": integer}, text, "appVersion chart name namespace status version")),
	"kubernetes:helm.sh/v3:RepositoryOpts": plain(with(properties{"password": password}, text, "caFile certFile keyFile repo username")),
	"kubernetes:helm.sh/v4:RepositoryOpts": plain(with(properties{"password": password, "repo": text, "username": text}, asset, "caFile certFile keyFile")),
	"kubernetes:helm.sh/v4:PostRenderer":   plain(properties{"command": text, "args": listOf(text)}),
}

func ownResources() map[string]objectType {
	component := func(inputs properties) objectType {
		return objectType{
			Type: "object", IsComponent: true, Properties: properties{"resources": listOf(anything)},
			InputProperties: with(with(inputs, text, "resourcePrefix"), flag, "skipAwait"),
		}
	}
	chart := with(with(properties{"values": mapOf(anything), "valueYamlFiles": listOf(asset)},
		text, "chart name namespace version"), flag, "dependencyUpdate devel skipCrds verify")

	release := with(with(with(chart, text, "compat description keyring postrender"), integer, "maxHistory timeout"),
		flag, `allowNullValues atomic cleanupOnFail createNamespace disableCRDHooks disableOpenapiValidation disableWebhooks forceUpdate lint
			recreatePods renderSubchartNotes replace resetValues reuseValues skipAwait takeOwnership waitForJobs`)
	release["repositoryOpts"], release["manifest"], release["resourceNames"] = ref("helm.sh/v3:RepositoryOpts"), mapOf(anything), mapOf(listOf(text))

	chart = with(chart, flag, "includeHooks plainHttp")
	chart["repositoryOpts"], chart["postRenderer"], chart["keyring"] = ref("helm.sh/v4:RepositoryOpts"), ref("helm.sh/v4:PostRenderer"), asset
	return map[string]objectType{
		"kubernetes:helm.sh/v3:Release":     {Type: "object", InputProperties: release, Properties: with(release, ref("helm.sh/v3:ReleaseStatus"), "status")},
		"kubernetes:helm.sh/v4:Chart":       component(chart),
		"kubernetes:kustomize/v2:Directory": component(with(nil, text, "directory namespace")),
		"kubernetes:yaml/v2:ConfigFile":     component(properties{"file": text}),
		"kubernetes:yaml/v2:ConfigGroup":    component(properties{"files": listOf(text), "yaml": text, "objs": listOf(anything)}),
	}
}
