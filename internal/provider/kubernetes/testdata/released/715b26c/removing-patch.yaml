# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "3"
      tenon/remove: '["metadata.labels.tier", "spec.template.spec.containers[name=web].env[name=A]"]'
    creationTimestamp: "2026-12-27T09:44:24Z"
    generation: 3
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:selector: {}
          f:template:
            f:metadata:
              f:labels:
                f:app: {}
            f:spec:
              f:containers:
                k:{"name":"web"}:
                  .: {}
                  f:args: {}
                  f:image: {}
                  f:name: {}
      manager: vendor
      operation: Apply
      time: "2026-12-27T09:44:24Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:tenon/remove: {}
      manager: pulumi-kubernetes-9f833e94
      operation: Apply
      time: "2026-12-27T09:44:26Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:template:
            f:spec:
              f:containers:
                k:{"name":"web"}:
                  f:env:
                    k:{"name":"B"}:
                      .: {}
                      f:name: {}
                      f:value: {}
      manager: kubectl-edit
      operation: Update
      time: "2026-12-27T09:44:24Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-27T09:44:26Z"
    name: web
    namespace: first-removing-patch
    resourceVersion: "344"
    uid: 995921c7-5be6-43c8-82da-93210d2f1e32
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - args:
          - --a
          - --b
          env:
          - name: B
            value: b
          image: vendor:1
          imagePullPolicy: IfNotPresent
          name: web
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-27T09:44:25Z"
      lastUpdateTime: "2026-12-27T09:44:25Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-27T09:44:24Z"
      lastUpdateTime: "2026-12-27T09:44:26Z"
      message: ReplicaSet "web-5bc8f94b67" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 3
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
provider:
  namespace: first-removing-patch
resources:
- id: first-removing-patch/web
  inputs:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        tenon/remove: '["metadata.labels.tier", "spec.template.spec.containers[name=web].env[name=A]"]'
      name: web
      namespace: first-removing-patch
  outputs:
    __fieldManager: pulumi-kubernetes-9f833e94
    __initialApiVersion: apps/v1
    __inputs:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations:
          tenon/remove: '["metadata.labels.tier", "spec.template.spec.containers[name=web].env[name=A]"]'
        name: web
        namespace: first-removing-patch
    __tenon:
      cluster: $CLUSTER
      format: 1
      taken:
      - owners:
        - apiVersion: apps/v1
          manager: vendor
          operation: Apply
          time: "2026-12-27T09:44:24Z"
        path:
        - f:metadata
        - f:labels
        - f:tier
        removed: true
        value: front
      - owners:
        - apiVersion: apps/v1
          manager: vendor
          operation: Apply
          time: "2026-12-27T09:44:24Z"
        path:
        - f:spec
        - f:template
        - f:spec
        - f:containers
        - k:{"name":"web"}
        - f:env
        - k:{"name":"A"}
        - f:name
        removed: true
        value: A
      - owners:
        - apiVersion: apps/v1
          manager: vendor
          operation: Apply
          time: "2026-12-27T09:44:24Z"
        path:
        - f:spec
        - f:template
        - f:spec
        - f:containers
        - k:{"name":"web"}
        - f:env
        - k:{"name":"A"}
        - f:value
        removed: true
        value: a
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "3"
        tenon/remove: '["metadata.labels.tier", "spec.template.spec.containers[name=web].env[name=A]"]'
      creationTimestamp: "2026-12-27T09:44:24Z"
      generation: 3
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:spec:
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
              f:spec:
                f:containers:
                  k:{"name":"web"}:
                    .: {}
                    f:args: {}
                    f:image: {}
                    f:name: {}
        manager: vendor
        operation: Apply
        time: "2026-12-27T09:44:24Z"
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:tenon/remove: {}
        manager: pulumi-kubernetes-9f833e94
        operation: Apply
        time: "2026-12-27T09:44:26Z"
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:spec:
            f:template:
              f:spec:
                f:containers:
                  k:{"name":"web"}:
                    f:env:
                      k:{"name":"B"}:
                        .: {}
                        f:name: {}
                        f:value: {}
        manager: kubectl-edit
        operation: Update
        time: "2026-12-27T09:44:24Z"
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:deployment.kubernetes.io/revision: {}
          f:status:
            f:availableReplicas: {}
            f:conditions:
              .: {}
              k:{"type":"Available"}:
                .: {}
                f:lastTransitionTime: {}
                f:lastUpdateTime: {}
                f:message: {}
                f:reason: {}
                f:status: {}
                f:type: {}
              k:{"type":"Progressing"}:
                .: {}
                f:lastTransitionTime: {}
                f:lastUpdateTime: {}
                f:message: {}
                f:reason: {}
                f:status: {}
                f:type: {}
            f:observedGeneration: {}
            f:readyReplicas: {}
            f:replicas: {}
            f:updatedReplicas: {}
        manager: kube-controller-manager
        operation: Update
        subresource: status
        time: "2026-12-27T09:44:26Z"
      name: web
      namespace: first-removing-patch
      resourceVersion: "344"
      uid: 995921c7-5be6-43c8-82da-93210d2f1e32
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - args:
            - --a
            - --b
            env:
            - name: B
              value: b
            image: vendor:1
            imagePullPolicy: IfNotPresent
            name: web
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2026-12-27T09:44:25Z"
        lastUpdateTime: "2026-12-27T09:44:25Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      - lastTransitionTime: "2026-12-27T09:44:24Z"
        lastUpdateTime: "2026-12-27T09:44:26Z"
        message: ReplicaSet "web-5bc8f94b67" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      observedGeneration: 3
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  urn: urn:pulumi:first-removing-patch::test::kubernetes:apps/v1:DeploymentPatch::subject
