// Declares each object of objects.json, which kubectl is given too, through its class in the SDK.
import * as k8s from "@pulumi/kubernetes";
import * as fs from "fs";

const items = JSON.parse(fs.readFileSync("objects.json", "utf8")).items;
if (process.env.BENCH_CHANGED) {
    for (const object of items) object.metadata.labels = { changed: "yes" };
}
if (process.env.BENCH_LIST) {
    new k8s.core.v1.ConfigMapList("all", { items });
} else {
    for (const object of items) {
        const group = object.apiVersion === "v1" ? "core" : object.apiVersion.split(/[./]/)[0];
        const name = object.metadata.name;
        if (process.env.BENCH_AUTONAMED && object.kind === "Secret") delete object.metadata.name;
        new (k8s as any)[group].v1[object.kind + (process.env.BENCH_SUFFIX ?? "")](name, object);
    }
}
