package facts

import "strings"

// everyType makes a row apply to any type that has the properties it names.
const everyType = "*"

// The sources that several rows share.
const (
	recordings = "replies of Cloud Control recorded by github.com/go-to-k/cdk-real-drift"
	apiModel   = "the service's API model in botocore 1.43.107"
	reference  = "AWS's CloudFormation reference, as @aws-cdk/aws-service-spec 0.1.239 has it"
	inferred   = "inferred, not confirmed: "

	usualDefault = inferred + "the choice that existed before the property did"
)

func addedBy(types string) string { return "the schemas of the types that add to the list: " + types }

// shared describes lists whose items are identified by the same properties.
func shared(paths string, key ...string) Facts {
	var f Facts
	for path := range strings.FieldsSeq(paths) {
		f.SharedLists = append(f.SharedLists, SharedList{Path: path, Key: key})
	}
	return f
}

// claims takes each group as its paths, separated by spaces.
func claims(groups ...string) Facts {
	var f Facts
	for _, group := range groups {
		f.Claims = append(f.Claims, strings.Fields(group))
	}
	return f
}

// defaults takes entries of the form path=value, separated by spaces.
func defaults(entries string) Facts {
	f := Facts{Defaults: map[string]string{}}
	for entry := range strings.FieldsSeq(entries) {
		path, value, _ := strings.Cut(entry, "=")
		f.Defaults[path] = value
	}
	return f
}

func spellings(s Spellings) Facts { return Facts{Spellings: []Spellings{s}} }

// Table is every fact about a single service.
var Table = []Row{
	// Lists that others add to.
	{"EC2::SecurityGroup", addedBy("SecurityGroupIngress and SecurityGroupEgress") + "; " + recordings, Facts{SharedLists: []SharedList{
		{
			Path: "SecurityGroupIngress", Key: []string{"IpProtocol", "CidrIp", "CidrIpv6", "SourcePrefixListId"},
			FilledKey: []string{"FromPort", "ToPort", "SourceSecurityGroupId"},
		},
		{
			Path: "SecurityGroupEgress", Key: []string{"IpProtocol", "CidrIp", "CidrIpv6", "DestinationPrefixListId", "DestinationSecurityGroupId"},
			FilledKey:    []string{"FromPort", "ToPort"},
			Placeholders: []map[string]any{{"IpProtocol": "-1", "CidrIp": "0.0.0.0/0"}, {"IpProtocol": "-1", "CidrIpv6": "::/0"}},
		},
	}}},
	{"IAM::Role IAM::User IAM::Group", addedBy("Policy, RolePolicy, UserPolicy and GroupPolicy"), shared("Policies", "PolicyName")},
	{"IAM::Role IAM::User IAM::Group", addedBy("ManagedPolicy"), shared("ManagedPolicyArns")},
	{"IAM::User", addedBy("UserToGroupAddition"), shared("Groups")},
	{"IAM::ManagedPolicy", addedBy("Role, User and Group"), shared("Roles Users Groups")},
	{"SNS::Topic", addedBy("Subscription") + "; " + recordings, shared("Subscription", "Protocol", "Endpoint")},
	{"AutoScaling::AutoScalingGroup", addedBy("LifecycleHook"), shared("LifecycleHookSpecificationList", "LifecycleHookName")},
	{"EC2::Instance", addedBy("VolumeAttachment") + "; " + recordings, shared("Volumes", "VolumeId")},
	{"ECS::Cluster", addedBy("ClusterCapacityProviderAssociations"), shared("CapacityProviders")},
	{"ElasticLoadBalancing::LoadBalancer", addedBy("AutoScalingGroup"), shared("Instances")},
	{"ElasticLoadBalancingV2::TargetGroup", addedBy("ECS Service and AutoScalingGroup") + "; " + recordings, Facts{SharedLists: []SharedList{
		{Path: "Targets", Key: []string{"Id"}, FilledKey: []string{"Port"}},
	}}},
	{"MediaConnect::Flow", addedBy("FlowVpcInterface"), shared("VpcInterfaces", "Name")},
	{"MediaConnect::Bridge", addedBy("BridgeOutput and BridgeSource"), shared("Outputs Sources")},
	{"MediaLive::ChannelPlacementGroup", addedBy("Node"), shared("Nodes")},
	{"ElasticLoadBalancingV2::LoadBalancer", recordings, shared("LoadBalancerAttributes", "Key")},
	{"ElasticLoadBalancingV2::Listener", recordings, shared("ListenerAttributes", "Key")},
	{"ElasticLoadBalancingV2::TargetGroup", recordings, shared("TargetGroupAttributes", "Key")},

	// Properties that a read returns in two spellings.
	{
		"WAFv2::WebACL WAFv2::RuleGroup", "github.com/aws-cloudformation/cloudformation-coverage-roadmap/issues/2537",
		spellings(Spellings{In: "ByteMatchStatement", First: "SearchString", Second: "SearchStringBase64"}),
	},
	{"EKS::Nodegroup", "github.com/aws-controllers-k8s/community/issues/2645", spellings(Spellings{In: "LaunchTemplate", First: "Id", Second: "Name"})},
	{"AutoScaling::AutoScalingGroup Batch::ComputeEnvironment", reference, Facts{Spellings: []Spellings{
		{In: "LaunchTemplate", First: "LaunchTemplateId", Second: "LaunchTemplateName"},
		{In: "LaunchTemplateSpecification", First: "LaunchTemplateId", Second: "LaunchTemplateName"},
	}}},
	{"ElasticLoadBalancingV2::LoadBalancer", recordings, spellings(Spellings{First: "Subnets", Second: "SubnetMappings", Tolerated: true})},
	{"EC2::Volume", recordings, spellings(Spellings{First: "AvailabilityZone", Second: "AvailabilityZoneId", Tolerated: true})},

	// Values that two resources cannot have at once.
	{everyType, inferred + "an address or a network interface is attached to one resource", claims(
		"AllocationId", "SubnetMappings/*/AllocationId", "AvailabilityZoneAddresses/*/AllocationIds", "EndpointDetails/AddressAllocationIds",
		"PrivateIpAddress", "PrivateIpAddresses", "NetworkInterfaces/*/PrivateIpAddress", "NetworkInterfaces/*/NetworkInterfaceId",
	)},
	{"EC2::NatGateway", inferred + "an address is attached to one resource", claims("SecondaryAllocationIds", "SecondaryPrivateIpAddresses")},
	{"EC2::Instance", inferred + "a volume is attached to one instance", claims("Volumes/*/VolumeId")},
	{"EC2::EIP", inferred + "an address is allocated once", claims("Address")},
	{"EC2::Subnet", inferred + "the ranges of a VPC cannot overlap", claims("VpcId CidrBlock", "VpcId Ipv6CidrBlock")},
	{"EC2::VPCEndpoint", inferred + "a service's private name points to one endpoint", claims("VpcId ServiceName")},
	{"Lambda::EventSourceMapping", inferred + "a source is mapped to a function once", claims("EventSourceArn FunctionName")},
	{"EC2::VPCPeeringConnection", inferred + "two VPCs are peered once", claims("VpcId PeerVpcId")},
	{"VpcLattice::Listener", inferred + "a service's port has one listener", claims("ServiceIdentifier Port")},

	// Create-only lists whose order matters.
	{"SageMaker::Model", inferred + "a request passes through the containers in turn", Facts{Sequences: []string{"Containers"}}},
	{"SageMaker::ProcessingJob", inferred + "they form a command line", Facts{Sequences: []string{
		"AppSpecification/ContainerEntrypoint", "AppSpecification/ContainerArguments",
	}}},

	// Types whose delete loses data.
	{`Cassandra::Table DSQL::Cluster DocDBElastic::Cluster ECR::Repository ElastiCache::ServerlessCache MSK::Cluster MSK::ServerlessCluster
		MemoryDB::Cluster NeptuneGraph::Graph OpenSearchServerless::Collection RedshiftServerless::Namespace S3Express::DirectoryBucket
		S3Tables::Table S3Vectors::Index Timestream::Table`, inferred + "they store what their users write", Facts{LosesData: true}},

	// Defaults of create-only properties that the generator does not find in AWS's descriptions.
	{"ECS::TaskDefinition", reference, defaults("NetworkMode=bridge ContainerDefinitions/*/Essential=true ContainerDefinitions/*/PortMappings/*/Protocol=tcp")},
	{"ECS::Service", recordings, defaults("SchedulingStrategy=REPLICA")},
	{"IAM::Role IAM::InstanceProfile IAM::ManagedPolicy IAM::VirtualMFADevice", reference, defaults("Path=/")},
	{"EC2::NatGateway", reference, defaults("ConnectivityType=public")},
	{"ECS::TaskSet", reference, defaults("PlatformVersion=LATEST")},
	{"EKS::Cluster", reference, defaults("BootstrapSelfManagedAddons=true")},
	{"EKS::Nodegroup", reference, defaults("InstanceTypes=t3.medium")},
	{"ElasticLoadBalancingV2::LoadBalancer ElasticLoadBalancing::LoadBalancer", reference, defaults("Scheme=internet-facing")},
	{"EC2::NatGateway", usualDefault, defaults("AvailabilityMode=zonal")},
	{"EKS::AccessEntry", usualDefault, defaults("Type=STANDARD")},
	{"EKS::Nodegroup", usualDefault, defaults("CapacityType=ON_DEMAND")},
	{"Lambda::Function", usualDefault, defaults("PackageType=Zip")},
	{"AmazonMQ::Broker", recordings, defaults("AuthenticationStrategy=SIMPLE EncryptionOptions/UseAwsOwnedKey=true")},
	{"DataSync::Task", recordings, defaults("TaskMode=BASIC")},
	{"EC2::Instance", recordings, defaults("NetworkInterfaces/*/DeleteOnTermination=true")},
	{"EC2::NetworkInterface", recordings, defaults("InterfaceType=interface")},
	{"ECR::Repository", recordings, defaults("EncryptionConfiguration/EncryptionType=AES256")},
	{"EFS::AccessPoint", recordings, defaults("RootDirectory/Path=/")},
	{"ElastiCache::CacheCluster MemoryDB::Cluster", recordings, defaults("NetworkType=ipv4")},
	{"ElasticLoadBalancingV2::TargetGroup", recordings, defaults("IpAddressType=ipv4 ProtocolVersion=HTTP1 TargetType=instance")},
	{"KinesisAnalyticsV2::Application", recordings, defaults("ApplicationMode=STREAMING")},
	{"KinesisFirehose::DeliveryStream", recordings, defaults("DeliveryStreamType=DirectPut")},
	{"Lambda::Version", recordings, defaults("RuntimePolicy/UpdateRuntimeOn=Auto")},
	{"MemoryDB::Cluster", recordings, defaults("TLSEnabled=true")},
	{"RUM::AppMonitor", recordings, defaults("Platform=Web")},
	{"Route53::HealthCheck", recordings, defaults("HealthCheckConfig/RequestInterval=30")},
	{"StepFunctions::Activity", recordings, defaults("EncryptionConfiguration/Type=AWS_OWNED_KEY")},
	{"Transfer::Server", recordings, defaults("Domain=S3")},
	{"VpcLattice::ResourceGateway", recordings, defaults("IpAddressType=IPV4 ResourceConfigDnsResolution=PUBLIC")},

	// Rules for names that a schema omits or misstates.
	{"SNS::Topic", reference, Facts{NameSuffix: ".fifo", SuffixIf: "FifoTopic"}},
	{"S3Express::DirectoryBucket", reference, Facts{NameLength: 63, NameSuffix: "--${LocationName}--x-s3"}},
	{"S3::Bucket", reference, Facts{NamePattern: `^[a-z0-9][a-z0-9.-]*$`}},
	{"OpenSearchService::Domain Elasticsearch::Domain Neptune::DBSubnetGroup", reference, Facts{NamePattern: `^[a-z][a-z0-9-]*$`}},
	{"RDS::OptionGroup ElastiCache::CacheCluster", reference, Facts{NamePattern: `^[A-Za-z](-?[A-Za-z0-9])*$`}},
	{"RDS::DBSubnetGroup", reference, Facts{NamePattern: `^[A-Za-z][\w. -]*$`}},
	{
		"ElasticLoadBalancing::LoadBalancer ElasticLoadBalancingV2::LoadBalancer ElasticLoadBalancingV2::TargetGroup", reference,
		Facts{NamePattern: `^[A-Za-z0-9][A-Za-z0-9-]*$`},
	},
	{"SNS::Topic SQS::Queue", reference, Facts{NamePattern: `^[\w-]+(\.fifo)?$`}},
	{
		"ApiGatewayV2::Stage Athena::DataCatalog Batch::QuotaShare ECS::Cluster ECS::Service EKS::Capability Glue::Registry Lambda::Function",
		reference, Facts{NamePattern: `^[\w-]+$`},
	},
	{"OpenSearchService::Domain", apiModel, Facts{NameLength: 28}},
	{"OpenSearchService::Application", apiModel, Facts{NameLength: 30}},
	{"ElasticLoadBalancing::LoadBalancer ElasticLoadBalancingV2::LoadBalancer ElasticLoadBalancingV2::TargetGroup", apiModel, Facts{NameLength: 32}},
	{"Route53GlobalResolver::AccessSource Route53GlobalResolver::AccessToken", apiModel, Facts{NameLength: 32}},
	{"Wisdom::QuickResponse", apiModel, Facts{NameLength: 40}},
	{"ElastiCache::CacheCluster", reference, Facts{NameLength: 50}},
	{"RDS::DBProxy RDS::DBProxyEndpoint RDS::Integration Redshift::Integration SageMaker::Model", apiModel, Facts{NameLength: 63}},
	{"Lambda::Function Glue::Catalog CustomerProfiles::EventStream", apiModel, Facts{NameLength: 64}},
	{"Macie::FindingsFilter Route53Resolver::ResolverRuleAssociation", reference, Facts{NameLength: 64}},
	{"SQS::Queue", apiModel, Facts{NameLength: 80, NameSuffix: ".fifo", SuffixIf: "FifoQueue"}},
	{`ApiGateway::Stage AppStream::User Batch::ComputeEnvironment Batch::SchedulingPolicy Batch::ServiceEnvironment CloudFormation::Stack
		CloudWatch::InsightRule IAM::ManagedPolicy Macie::AllowList Macie::CustomDataIdentifier Pinpoint::InAppTemplate
		QuickSight::OAuthClientApplication`, apiModel, Facts{NameLength: 128}},
	{`AccessAnalyzer::Analyzer Connect::View DMS::DataMigration EC2::SecurityGroup ECS::CapacityProvider ECS::Cluster ECS::Daemon ECS::Service
		ECS::ExpressGatewayService Neptune::DBSubnetGroup RDS::DBParameterGroup RDS::DBSubnetGroup RDS::OptionGroup S3Tables::Table`,
		apiModel, Facts{NameLength: 255}},
}
