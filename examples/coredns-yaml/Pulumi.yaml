name: coredns-yaml
description: Adds a zone to the CoreDNS that the cluster installed, and owns nothing else of it.
runtime: yaml
resources:
  zone:
    type: kubernetes:core/v1:ConfigMap
    properties:
      metadata:
        name: coredns-custom
        namespace: kube-system
      data:
        internal.server: |
          internal.example:53 {
              whoami
          }
  coredns:
    type: kubernetes:apps/v1:DeploymentPatch
    properties:
      metadata:
        name: coredns
        namespace: kube-system
      spec:
        template:
          spec:
            containers:
              - name: coredns
                volumeMounts:
                  - name: custom
                    mountPath: /etc/coredns/custom
                    readOnly: true
            volumes:
              - name: custom
                configMap:
                  name: ${zone.metadata.name}
                  defaultMode: 420
                  items:
                    - key: internal.server
                      path: internal.server
