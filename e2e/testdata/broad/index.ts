// One broad program, for the official provider and Tenon to take turns at. The setting step edits most of it.
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

const step = new pulumi.Config().get("step") ?? "1";
const password = pulumi.secret(`hidden-password-${step}`);
const ns = pulumi.getStack();
const labels = { step };
const meta = (name: string, annotations?: object) => ({ metadata: { name, labels, annotations } });
const skipAwait = { "pulumi.com/skipAwait": "true" };
const pod = (app: string, more: object = {}) => ({
    metadata: { labels: { app } },
    spec: {
        containers: [{
            name: app, image: `${app}:${step}`, ports: [{ containerPort: 80 }], volumeMounts: [],
            env: [{ name: "EMPTY", value: "" }, { name: "NODE", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }],
            resources: { requests: { cpu: "0.01", memory: "1024Ki" } },
        }],
        hostNetwork: false,
        ...more,
    },
});
const workload = (app: string) => ({ selector: { matchLabels: { app } }, template: pod(app) });
const once = { metadata: { labels: { app: "once" } }, spec: { restartPolicy: "Never", containers: [{ name: "c", image: "c:1" }] } };
const { core: { v1: core }, apps: { v1: apps }, rbac: { v1: rbac }, networking: { v1: networking } } = k8s;

new core.Namespace("namespace", meta(`${ns}-own`));
new core.ConfigMap("auto-named", { metadata: { labels }, data: { key: "value" } });
new core.Secret("secret", { metadata: { labels }, stringData: { key: "hidden-text" }, data: { other: "aGlkZGVu" } });
new core.ServiceAccount("account", { ...meta("account"), automountServiceAccountToken: false });
new core.Service("service", { ...meta("web"), spec: { selector: { app: "web" }, ports: [{ port: 80 }] } });
new core.Service("headless", { ...meta("db"), spec: { clusterIP: "None", selector: { app: "db" }, ports: [{ port: 80 }] } });
new core.PersistentVolumeClaim("claim", { ...meta("claim"), spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1024Mi" } } } });
new core.PersistentVolume("volume", { ...meta(ns), spec: { accessModes: ["ReadOnlyMany"], capacity: { storage: "1Gi" }, hostPath: { path: "/data" } } });
new core.Pod("pod", { ...meta("pod"), spec: { containers: [{ name: "c", image: "c:1" }] } });
new core.PodTemplate("template", { ...meta("template"), template: pod("template", { hostname: password }) });
new core.LimitRange("limits", { ...meta("limits"), spec: { limits: [{ type: "PersistentVolumeClaim", max: { storage: "10Gi" } }] } });
new core.ResourceQuota("quota", { ...meta("quota"), spec: { hard: { "services.nodeports": "1" } } });
new core.ReplicationController("controller", { ...meta("old"), spec: { replicas: 1, selector: { app: "old" }, template: pod("old") } });
new apps.Deployment("deployment", { ...meta("web"), spec: { replicas: 2, ...workload("web") } });
new apps.StatefulSet("set", {
    ...meta("db"),
    spec: {
        serviceName: "db", ...workload("db"),
        volumeClaimTemplates: [{ metadata: { name: "d" }, spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } } }],
    },
});
new apps.DaemonSet("daemons", { ...meta("agent"), spec: workload("agent") });
new apps.ReplicaSet("replicas", { ...meta("plain"), spec: workload("plain") });
new k8s.batch.v1.Job("job", { ...meta("job"), spec: { template: once } });
new k8s.batch.v1.CronJob("cron", { ...meta("cron"), spec: { schedule: "0 0 1 1 *", suspend: true, jobTemplate: { spec: { template: once } } } });
new k8s.autoscaling.v2.HorizontalPodAutoscaler("autoscaler", {
    ...meta("web"), spec: { minReplicas: 2, maxReplicas: 3, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" } },
});
new k8s.policy.v1.PodDisruptionBudget("budget", { ...meta("web"), spec: { maxUnavailable: 1, selector: { matchLabels: { app: "web" } } } });
const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }];
const binding = (kind: string) => ({ roleRef: { apiGroup: "rbac.authorization.k8s.io", kind, name: ns }, subjects: [{ kind: "User", name: "nobody" }] });
new rbac.Role("role", { ...meta(ns), rules });
new rbac.RoleBinding("binding", { ...meta(ns), ...binding("Role") });
new rbac.ClusterRole("cluster-role", { ...meta(ns), rules });
new rbac.ClusterRoleBinding("cluster-binding", { ...meta(ns), ...binding("ClusterRole") });
new networking.NetworkPolicy("policy", { ...meta("open"), spec: { podSelector: {}, policyTypes: ["Ingress"], ingress: [{}] } });
new networking.Ingress("ingress", { ...meta("web", skipAwait), spec: { rules: [{ host: "web.example.com" }] } });
new networking.IngressClass("ingress-class", { ...meta(ns), spec: { controller: "example.com/none" } });
new k8s.storage.v1.StorageClass("class", { ...meta(ns), provisioner: "none" });
new k8s.scheduling.v1.PriorityClass("priority", { ...meta(ns), value: 7 });
new k8s.coordination.v1.Lease("lease", { ...meta("lease"), spec: { holderIdentity: step } });
new k8s.admissionregistration.v1.ValidatingWebhookConfiguration("webhook", {
    ...meta(ns),
    webhooks: [{
        name: "check.example.com", sideEffects: "None", admissionReviewVersions: ["v1"], clientConfig: { url: "https://127.0.0.1:1" },
        rules: [{ apiGroups: ["unused.example.com"], apiVersions: ["v1"], operations: ["CREATE"], resources: ["gadgets"] }],
    }],
});

const group = `${ns}.example.com`;
const crd = new k8s.apiextensions.v1.CustomResourceDefinition("crd", {
    ...meta(`widgets.${group}`),
    spec: {
        group, scope: "Namespaced", names: { kind: "Widget", plural: "widgets" },
        versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object", x_kubernetes_preserve_unknown_fields: true } } }],
    },
});
const widget = { apiVersion: `${group}/v1`, kind: "Widget" };
const custom = new k8s.apiextensions.CustomResource("widget", { ...widget, ...meta("w"), spec: { list: [1, 2], password } }, { dependsOn: crd });
new k8s.apiextensions.CustomResourcePatch("widget-patch", { ...widget, metadata: { name: "w" }, spec: { patched: step } }, { dependsOn: custom });
new core.NamespacePatch("namespace-patch", { metadata: { name: ns, labels } });
new apps.DeploymentPatch("coredns", {
    metadata: { name: "coredns", namespace: "kube-system" },
    spec: {
        template: {
            spec: {
                containers: [{ name: "coredns", volumeMounts: [{ name: "custom", mountPath: `/etc/coredns/custom-${step}` }] }],
                volumes: [{ name: "custom", configMap: { name: "coredns-custom", optional: true } }],
            },
        },
    },
});

const clientSide = new k8s.Provider("client-side", { enableServerSideApply: false });
new apps.Deployment("client-side", { ...meta("client-side"), spec: workload("client-side") }, { provider: clientSide });
new core.ServiceAccount("generated", { metadata: { generateName: "generated-", labels } }, { provider: clientSide });
new core.ServiceAccount("labelled", { metadata: { labels: { ...labels, "app.kubernetes.io/managed-by": "mine" } } }, { provider: clientSide });

const manifest = (name: string) => `{apiVersion: v1, kind: ServiceAccount, metadata: {name: ${name}, labels: {step: "${step}"}}}`;
new k8s.yaml.ConfigFile("file", { file: "file.yaml", transformations: [(o: any) => { if (o.metadata) o.metadata.name += "-v1"; }] });
new k8s.yaml.ConfigGroup("group", { yaml: "---\n" + manifest("group-v1") });
new k8s.kustomize.Directory("directory", { directory: "kustomize", transformations: [(o: any) => { if (o.metadata) o.metadata.name += "-v1"; }] });
new k8s.helm.v3.Chart("chart-v3", { path: "chart", namespace: ns, values: { step, big: 20161216 }, skipCRDRendering: true });
new k8s.yaml.v2.ConfigFile("file-v2", { file: "file.yaml" });
new k8s.yaml.v2.ConfigGroup("group-v2", { yaml: "---\n" + manifest("group-v2"), objs: [{ ...widget, metadata: { name: "object" } }] }, { dependsOn: crd });
new k8s.kustomize.v2.Directory("directory-v2", { directory: "kustomize" });
new k8s.helm.v4.Chart("chart-v4", { chart: "./chart", values: { step, big: 20161216 }, skipCrds: true });
new k8s.helm.v3.Release("release", { chart: "./chart", values: { step, big: 20161216, password }, disableOpenapiValidation: true, valueYamlFiles: [new pulumi.asset.StringAsset("file: given")] });

const renderer = new k8s.Provider("renderer", { renderYamlToDirectory: "rendered", kubeconfig: "" });
new k8s.helm.v4.Chart("rendered", { chart: "./chart", values: { step } }, { provider: renderer });
new apps.Deployment("rendered", { ...meta("rendered"), spec: workload("rendered") }, { provider: renderer });
