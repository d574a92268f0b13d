import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

const config = new pulumi.Config();
const group = config.get("group") ?? "example.com";
const version = config.get("version") ?? "v1beta1";

function served(name: string, fields: Record<string, { type: string }>) {
    return {
        name,
        served: true,
        storage: name === version,
        schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties: fields } } } },
    };
}

// Version v1 arrives in the same update that starts to use it.
const versions = [served("v1beta1", { size: { type: "integer" } })];
if (version === "v1") {
    versions.push(served("v1", { size: { type: "integer" }, colour: { type: "string" } }));
}

const crd = new k8s.apiextensions.v1.CustomResourceDefinition("widgets", {
    metadata: { name: `widgets.${group}` },
    spec: { group, scope: "Namespaced", names: { kind: "Widget", plural: "widgets" }, versions },
});

const widget = new k8s.apiextensions.CustomResource("widget", {
    apiVersion: `${group}/${version}`,
    kind: "Widget",
    metadata: { name: "widget" },
    spec: version === "v1" ? { size: 3, colour: "green" } : { size: 3 },
}, {
    dependsOn: crd,
    // The version is part of a resource's type, so Pulumi must be told that this is the same one.
    aliases: [{ type: `kubernetes:${group}/v1beta1:Widget` }],
});

export const uid = widget.metadata.uid;
