package cloud

import (
	"encoding/base64"
	"reflect"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// This file has what single services do beyond their schemas, as recorded replies and users' reports
// show it. It does not use the provider's table of facts, so that a mistake there fails a test.

// readHabits change the model that a read returns.
var readHabits = map[string]func(model doc.Object){
	"AWS::WAFv2::WebACL":          readWAF,
	"AWS::WAFv2::RuleGroup":       readWAF,
	"AWS::WAFv2::RegexPatternSet": readWAF,
	"AWS::EKS::Nodegroup": func(model doc.Object) {
		if template := doc.Map(model, "LaunchTemplate"); template != nil {
			fill(template, doc.Object{"Id": "lt-" + doc.String(template, "Name"), "Name": "name-of-" + doc.String(template, "Id")})
		}
	},
	"AWS::EC2::SecurityGroup": func(model doc.Object) {
		fill(model, doc.Object{"SecurityGroupEgress": []any{doc.Object{"IpProtocol": "-1", "CidrIp": "0.0.0.0/0", "FromPort": int64(-1), "ToPort": int64(-1)}}})
	},
	"AWS::IAM::Role": func(model doc.Object) {
		fill(model, doc.Object{"Path": "/", "MaxSessionDuration": int64(3600), "Description": ""})
	},
	"AWS::ECS::TaskDefinition": func(model doc.Object) {
		for _, container := range doc.List(model, "ContainerDefinitions") {
			fill(doc.Map(container), doc.Object{"Essential": true, "Cpu": int64(0), "Environment": []any{}, "MountPoints": []any{}})
		}
	},
	"AWS::Lambda::Url": func(model doc.Object) {
		if _, name, isARN := strings.Cut(doc.String(model, "TargetFunctionArn"), ":function:"); isARN {
			model["TargetFunctionArn"] = name
		}
	},
	"AWS::Lambda::EventInvokeConfig": func(model doc.Object) {
		fill(model, doc.Object{"DestinationConfig": doc.Object{}})
		fill(doc.Map(model, "DestinationConfig"), doc.Object{"OnSuccess": doc.Object{}, "OnFailure": doc.Object{}})
	},
	"AWS::KinesisVideo::Stream": func(model doc.Object) { fill(model, doc.Object{"Tags": []any{}}) },
	"AWS::ElasticLoadBalancingV2::LoadBalancer": func(model doc.Object) {
		attributes := doc.List(model, "LoadBalancerAttributes")
		if !slices.ContainsFunc(attributes, func(a any) bool { return doc.String(a, "Key") == "access_logs.s3.prefix" }) {
			model["LoadBalancerAttributes"] = append(attributes, doc.Object{"Key": "access_logs.s3.prefix", "Value": ""})
		}
	},
	"AWS::S3::Bucket": func(model doc.Object) {
		for _, configuration := range doc.List(model, "IntelligentTieringConfigurations") {
			fill(doc.Map(configuration), doc.Object{"TagFilters": []any{nil}})
		}
	},
}

func readWAF(model doc.Object) {
	fill(model, doc.Object{"Description": ""})
	eachUnder(model, "ByteMatchStatement", func(statement doc.Object) {
		decoded, _ := base64.StdEncoding.DecodeString(doc.String(statement, "SearchStringBase64"))
		fill(statement, doc.Object{
			"SearchString": string(decoded), "SearchStringBase64": base64.StdEncoding.EncodeToString([]byte(doc.String(statement, "SearchString"))),
		})
	})
}

// fill sets the properties that an object lacks.
func fill(obj, values doc.Object) {
	for name, v := range values {
		if obj[name] == nil {
			obj[name] = v
		}
	}
}

// eachUnder calls do for each object that stands under the given name, at any depth.
func eachUnder(v any, name string, do func(doc.Object)) {
	for key, child := range doc.Map(v) {
		if key == name && doc.Map(child) != nil {
			do(doc.Map(child))
		}
		eachUnder(child, name, do)
	}
	for _, item := range doc.List(v) {
		eachUnder(item, name, do)
	}
}

// objection returns why a service refuses a desired state that its schema accepts, or "".
func objection(typeName string, desired doc.Object) (reason string) {
	exclusive := func(in, first, second, message string) {
		eachUnder(desired, in, func(obj doc.Object) {
			if obj[first] != nil && obj[second] != nil {
				reason = message
			}
		})
	}
	limited := func(name string, length int) {
		if len(doc.String(desired, name)) > length {
			reason = name + " is too long"
		}
	}
	switch typeName {
	case "AWS::WAFv2::WebACL", "AWS::WAFv2::RuleGroup":
		exclusive("ByteMatchStatement", "SearchString", "SearchStringBase64", "You must only specify exactly one of SearchString and SearchStringBase64")
	case "AWS::EKS::Nodegroup":
		exclusive("LaunchTemplate", "Id", "Name", "Either provide launch template ID or launch template name in the request.")
	case "AWS::ElasticLoadBalancingV2::TargetGroup", "AWS::ElasticLoadBalancingV2::LoadBalancer":
		limited("Name", 32)
	case "AWS::Lambda::Function":
		limited("FunctionName", 64)
	case "AWS::SNS::Topic":
		if name := doc.String(desired, "TopicName"); desired["FifoTopic"] == true && name != "" && !strings.HasSuffix(name, ".fifo") {
			reason = "Fifo Topic names must end with .fifo"
		}
	}
	return reason
}

// uniqueValues lists the properties, besides the identifier, that no two resources of a type can share.
var uniqueValues = map[string][]string{
	"AWS::EC2::NatGateway":       {"AllocationId"},
	"AWS::EC2::VolumeAttachment": {"VolumeId"},
	"AWS::EKS::Nodegroup":        {"ClusterName", "NodegroupName"},
	"AWS::SNS::Topic":            {"TopicName"},
}

func (s *Server) isTaken(typeName string, desired doc.Object) bool {
	for k, other := range s.resources {
		differs := func(name string) bool { return desired[name] == nil || desired[name] != other.model[name] }
		if names := uniqueValues[typeName]; names != nil && k.typeName == typeName && !slices.ContainsFunc(names, differs) {
			return true
		}
	}
	return false
}

// A contribution is an item that a resource adds to a list of its parent.
type contribution struct {
	parentType, parentID, list string
	// properties are the resource's own that make up the item.
	properties []string
}

var ruleProperties = strings.Fields("IpProtocol FromPort ToPort CidrIp CidrIpv6 Description SourceSecurityGroupId DestinationSecurityGroupId")

var contributions = map[string]contribution{
	"AWS::EC2::SecurityGroupIngress": {"AWS::EC2::SecurityGroup", "GroupId", "SecurityGroupIngress", ruleProperties},
	"AWS::EC2::SecurityGroupEgress":  {"AWS::EC2::SecurityGroup", "GroupId", "SecurityGroupEgress", ruleProperties},
	"AWS::IAM::RolePolicy":           {"AWS::IAM::Role", "RoleName", "Policies", []string{"PolicyName", "PolicyDocument"}},
	"AWS::SNS::Subscription":         {"AWS::SNS::Topic", "TopicArn", "Subscription", []string{"Protocol", "Endpoint"}},
}

// contribute keeps a parent's list in step with a resource that changes from one model to another. Either can be nil.
func (s *Server) contribute(typeName string, from, to doc.Object) {
	c := contributions[typeName]
	parent := s.resources[key{c.parentType, doc.String(doc.Overlay(from, to), c.parentID)}]
	if parent == nil {
		return
	}
	itemOf := func(model doc.Object) doc.Object {
		item := doc.Object{}
		for _, name := range c.properties {
			if model[name] != nil {
				item[name] = doc.Clone(model[name])
			}
		}
		return item
	}
	list := slices.DeleteFunc(doc.List(parent.model, c.list), func(item any) bool { return reflect.DeepEqual(item, itemOf(from)) })
	if to != nil {
		list = append(list, itemOf(to))
	}
	if parent.model[c.list] = list; len(list) == 0 {
		delete(parent.model, c.list)
	}
}
