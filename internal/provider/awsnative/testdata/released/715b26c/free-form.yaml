# Recorded from a release's binaries by the test's -record flag. Do not edit.
desired:
  Listeners:
  - InstancePort: "80"
    LoadBalancerPort: "80"
    Protocol: HTTP
  LoadBalancerName: lb
  Policies:
  - Attributes:
    - Name: a
      Value: b
    PolicyName: p
    PolicyType: t
model:
  CanonicalHostedZoneName: canonicalhostedzonename-1
  CanonicalHostedZoneNameID: canonicalhostedzonenameid-2
  DNSName: dnsname-5
  Listeners:
  - InstancePort: "80"
    LoadBalancerPort: "80"
    Protocol: HTTP
  LoadBalancerName: lb
  Policies:
  - Attributes:
    - Name: a
      Value: b
    PolicyName: p
    PolicyType: t
  SourceSecurityGroup:
    GroupName: groupname-4
    OwnerAlias: owneralias-6
resource:
  id: lb
  inputs:
    listeners:
    - instancePort: "80"
      loadBalancerPort: "80"
      protocol: HTTP
    loadBalancerName: lb
    policies:
    - attributes:
      - Name: a
        Value: b
      policyName: p
      policyType: t
  outputs:
    __inputs:
      4dabf18193072939515e22adb298388d: 1b47061264138c4ac30d75fd1eb44270
      value:
        listeners:
        - instancePort: "80"
          loadBalancerPort: "80"
          protocol: HTTP
        loadBalancerName: lb
        policies:
        - attributes:
          - Name: a
            Value: b
          policyName: p
          policyType: t
    canonicalHostedZoneName: canonicalhostedzonename-1
    canonicalHostedZoneNameId: canonicalhostedzonenameid-2
    dnsName: dnsname-5
    listeners:
    - instancePort: "80"
      loadBalancerPort: "80"
      protocol: HTTP
    loadBalancerName: lb
    policies:
    - attributes:
      - Name: a
        Value: b
      policyName: p
      policyType: t
    sourceSecurityGroup:
      groupName: groupname-4
      ownerAlias: owneralias-6
  urn: urn:pulumi:trial::tenon::aws-native:elasticloadbalancing:LoadBalancer::subject
