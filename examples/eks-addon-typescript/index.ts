import * as aws from "@pulumi/aws-native";
import * as pulumi from "@pulumi/pulumi";

const config = new pulumi.Config();

const coredns = new aws.eks.Addon("coredns", {
    clusterName: config.get("cluster") ?? "example",
    addonName: "coredns",
    addonVersion: config.get("version") ?? "v1.11.3-eksbuild.1",
    resolveConflicts: aws.eks.AddonResolveConflicts.Overwrite,
});

export const arn = coredns.arn;
