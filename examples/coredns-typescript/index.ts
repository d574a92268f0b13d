import * as k8s from "@pulumi/kubernetes";

const zone = new k8s.core.v1.ConfigMap("zone", {
    metadata: { name: "coredns-custom", namespace: "kube-system" },
    data: { "internal.server": "internal.example:53 {\n    whoami\n}\n" },
});

new k8s.apps.v1.DeploymentPatch("coredns", {
    metadata: { name: "coredns", namespace: "kube-system" },
    spec: {
        template: {
            spec: {
                containers: [{
                    name: "coredns",
                    volumeMounts: [{ name: "custom", mountPath: "/etc/coredns/custom", readOnly: true }],
                }],
                volumes: [{
                    name: "custom",
                    configMap: {
                        name: zone.metadata.name,
                        defaultMode: 0o644,
                        items: [{ key: "internal.server", path: "internal.server" }],
                    },
                }],
            },
        },
    },
});
