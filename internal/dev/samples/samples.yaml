# At least one valid object of each built-in kind. The command looks inside only the structs that a sample has.
apiVersion: v1
kind: ConfigMap
metadata: {name: sample}
data: {a: a}
---
apiVersion: v1
kind: Endpoints
metadata: {name: sample}
subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]
---
apiVersion: v1
kind: Event
metadata: {name: sample}
involvedObject: {kind: Pod, name: sample, namespace: default}
reason: Sample
---
apiVersion: v1
kind: LimitRange
metadata: {name: sample}
spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1Ti}}]}
---
apiVersion: v1
kind: Namespace
metadata: {name: sample}
---
apiVersion: v1
kind: Node
metadata: {name: sample}
spec: {unschedulable: true, podCIDR: 192.0.2.0/24, providerID: sample}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: sample}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: volume, csi: {driver: example.com, volumeHandle: a},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: sample}
spec: {accessModes: [ReadWriteOnce], storageClassName: claim, resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec: {schedulerName: none, automountServiceAccountToken: false, initContainers: [{name: i, image: i, restartPolicy: Always}], containers: [{name: c, image: c}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: sample}
template: {metadata: {labels: {app: template}}, spec: {containers: [{name: c, image: c}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: sample}
spec: {replicas: 0, selector: {app: controller}, template: {metadata: {labels: {app: controller}}, spec: {containers: [{name: c, image: c}]}}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: sample}
spec: {hard: {pods: '100'}, scopes: [Terminating], scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: Exists}]}}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
data: {a: YQ==}
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: balancer}
spec: {type: LoadBalancer, loadBalancerClass: example.com/a, externalTrafficPolicy: Local, ports: [{port: 80}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: sample}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: sample}
spec: {matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [none]}]},
  reinvocationPolicy: Never, mutations: [{patchType: JSONPatch, jsonPatch: {expression: '[]'}}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: sample}
spec: {policyName: sample}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: sample}
webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: 'https://127.0.0.1:1'}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: sample}
spec: {matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [none]}]},
  validations: [{expression: 'true'}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: sample}
spec: {policyName: sample, validationActions: [Audit]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: sample}
webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: 'https://127.0.0.1:1'}}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.local.example.com}
spec: {group: local.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: sample}
revision: 1
data: {a: a}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: sample}
spec: {selector: {matchLabels: {app: daemons}}, template: {metadata: {labels: {app: daemons}}, spec: {containers: [{name: c, image: c}]}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sample}
spec: {selector: {matchLabels: {app: deployment}}, replicas: 0, template: {metadata: {labels: {app: deployment}}, spec: {containers: [{name: c, image: c}]}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: sample}
spec: {selector: {matchLabels: {app: replicas}}, replicas: 0, template: {metadata: {labels: {app: replicas}}, spec: {containers: [{name: c, image: c}]}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: sample}
spec: {selector: {matchLabels: {app: stateful}}, replicas: 0, serviceName: a,
  volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],
  template: {metadata: {labels: {app: stateful}}, spec: {containers: [{name: c, image: c}]}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: sample}
spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sample}
spec: {schedule: '0 0 1 1 *', jobTemplate: {spec: {template: {metadata: {labels: {app: cron}}, spec: {containers: [{name: c, image: c}], restartPolicy: Never}}}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sample}
spec: {template: {metadata: {labels: {app: job}}, spec: {containers: [{name: c, image: c}], restartPolicy: Never, schedulerName: none}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec: {completionMode: Indexed, completions: 2, parallelism: 2, backoffLimitPerIndex: 1, maxFailedIndexes: 1, managedBy: example.com/a,
  successPolicy: {rules: [{succeededCount: 1}]}, template: {metadata: {labels: {app: indexed}}, spec: {containers: [{name: c, image: c}], restartPolicy: Never}}}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: sample}
spec:
  signerName: example.com/a
  usages: [client auth]
  expirationSeconds: 3600
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUU1FUUNBUUF3RVRFUE1BMEdBMVVFQXd3R2MyRnRjR3hsTUNvd0JRWURLMlZ3QXlFQXZJa2k5aU5ycTJPZwpxRFdmLzZaRkxnQ0x3QXJXY0ZCZlRFQUpVeWFBY0J1Z0FEQUZCZ01yWlhBRFFRQnNJalZsRFEyd2VIcFFGUDFZClRkK0pYaVIyeitXQWR3L1VpZHNFa1hUcjQxaFZHU09Fb3daSWMwVnZueTNYeElEa2Jha2RlMllhRlV3RXhPSzEKRHg0RwotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: sample}
spec: {holderIdentity: a}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: sample}
addressType: IPv4
endpoints: [{addresses: [192.0.2.1]}]
ports: [{port: 80}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: sample}
spec: {priorityLevelConfiguration: {name: sample}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: sample}
spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.1}
spec: {parentRef: {group: example.com, resource: widgets, name: a}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: sample}
spec: {ingressClassName: none, defaultBackend: {service: {name: a, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: sample}
spec: {controller: example.com/a, parameters: {kind: Widget, name: a}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: sample}
spec: {podSelector: {}, ingress: [{ports: [{port: 80}]}]}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: sample}
spec: {cidrs: [198.51.100.0/24]}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sample}
handler: a
overhead: {podFixed: {cpu: '1'}}
scheduling: {nodeSelector: {a: a}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: sample}
spec: {minAvailable: 1, selector: {matchLabels: {app: none}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: sample}
rules: [{apiGroups: [example.com], resources: [widgets], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: sample}
roleRef: {kind: ClusterRole, name: sample}
subjects: [{kind: User, name: a}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: sample}
rules: [{apiGroups: [example.com], resources: [widgets], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: sample}
roleRef: {kind: Role, name: sample}
subjects: [{kind: User, name: a}]
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: sample}
spec: {selectors: [{cel: {expression: 'true'}}]}
---
apiVersion: resource.k8s.io/v1
kind: DeviceTaintRule
metadata: {name: sample}
spec: {deviceSelector: {driver: example.com}, taint: {key: a, effect: NoSchedule}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: sample}
spec: {devices: {requests: [{name: a, exactly: {deviceClassName: sample}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: sample}
spec: {metadata: {labels: {a: a}}, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: sample}}]}}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: sample}
spec: {driver: example.com, nodeName: sample, pool: {name: a, generation: 1, resourceSliceCount: 1}, devices: [{name: a}]}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: sample}
value: 1
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: sample}
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: sample}
spec: {drivers: [{name: example.com, nodeID: a}]}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: sample}
storageClassName: a
capacity: 1Gi
nodeTopology: {matchLabels: {a: a}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: sample}
provisioner: example.com/a
parameters: {a: a}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: sample}
spec: {attacher: example.com, nodeName: sample, source: {persistentVolumeName: sample}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: sample}
driverName: example.com
parameters: {a: a}
