// Declares the chart that the benchmark was given, as a v4 Chart or as a Release.
import * as pulumi from "@pulumi/pulumi";
import * as k8s from "@pulumi/kubernetes";

const args = {
    name: "bench", chart: process.env.BENCH_CHART!, namespace: pulumi.getStack(),
    valueYamlFiles: [new pulumi.asset.FileAsset("values.yaml")],
};
if (process.env.BENCH_RELEASE) {
    new k8s.helm.v3.Release("bench", { ...args, values: { grafana: { adminPassword: pulumi.secret("a-secret-password") } } });
} else {
    new k8s.helm.v4.Chart("bench", args);
}
