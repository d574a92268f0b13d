// 100 resources of five types.
import * as aws from "@pulumi/aws-native";

for (let i = 0; i < 20; i++) {
    new aws.s3.Bucket(`bucket-${i}`);
    new aws.sqs.Queue(`queue-${i}`);
    new aws.logs.LogGroup(`logs-${i}`, { retentionInDays: 7 });
    new aws.ec2.Vpc(`vpc-${i}`, { cidrBlock: "10.0.0.0/16" });
    new aws.iam.Role(`role-${i}`, { assumeRolePolicyDocument: { Version: "2012-10-17", Statement: [] } });
}
