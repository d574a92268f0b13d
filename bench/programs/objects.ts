// Declares each object of objects.json, which kubectl is given too, through its class in the SDK.
import * as k8s from "@pulumi/kubernetes";
import * as fs from "fs";

for (const object of JSON.parse(fs.readFileSync("objects.json", "utf8")).items) {
    const group = object.apiVersion === "v1" ? "core" : object.apiVersion.split(/[./]/)[0];
    new (k8s as any)[group].v1[object.kind + (process.env.BENCH_SUFFIX ?? "")](object.metadata.name, object);
}
