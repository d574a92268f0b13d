# CRDs in the shape of the Gateway API, written for these tests.
apiVersion: v1
kind: Namespace
metadata: {name: not-a-crd}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gateways.gateway.example.com
spec:
  group: gateway.example.com
  scope: Namespaced
  names: {kind: Gateway, plural: gateways}
  versions:
    - name: v1alpha1
      served: false
      storage: false
      schema:
        openAPIV3Schema: {type: object}
    - name: v1beta1
      served: true
      storage: false
      subresources: {status: {}}
      schema: &schema
        openAPIV3Schema:
          type: object
          description: A Gateway accepts traffic.
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              required: [gatewayClassName, mode]
              properties:
                gatewayClassName: {type: string, description: The class that serves it.}
                mode: {type: string, default: shared, enum: [shared, dedicated]}
                idle-timeout: {type: integer}
                weight: {type: number}
                surge:
                  anyOf: [{type: integer}, {type: string}]
                  x-kubernetes-int-or-string: true
                options:
                  type: object
                  additionalProperties: {type: string}
                vendor:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                listeners:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, port]
                    properties:
                      name: {type: string}
                      port: {type: integer}
                      hostname: {type: string}
                # The types of these fields would all have names that others have.
                patch:
                  type: object
                  properties: {path: {type: string}}
                args:
                  type: array
                  items: {type: object, properties: {value: {type: string}}}
                output:
                  type: object
                  properties: {format: {type: string}}
                tls:
                  type: object
                  properties:
                    config: {type: object, properties: {minVersion: {type: string}}}
                tlsConfig:
                  type: object
                  properties: {strict: {type: boolean}}
                # No language can spell this object's field.
                tuning:
                  type: object
                  properties: {tcp.keepalive: {type: boolean}}
                zones:
                  type: object
                  additionalProperties: {type: object, properties: {replicas: {type: integer}}}
            status:
              type: object
              properties:
                addresses: {type: array, items: {type: string}}
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: *schema
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gatewayclasses.gateway.example.com
spec:
  group: gateway.example.com
  scope: Cluster
  names: {kind: GatewayClass, plural: gatewayclasses}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
