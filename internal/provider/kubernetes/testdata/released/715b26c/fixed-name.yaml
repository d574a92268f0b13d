# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-27T09:44:25Z"
    generation: 2
    labels:
      team: a
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:replicas: {}
          f:selector: {}
          f:template:
            f:metadata:
              f:labels:
                f:app: {}
            f:spec:
              f:containers:
                k:{"name":"web"}:
                  .: {}
                  f:env:
                    k:{"name":"A"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"B"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                  f:image: {}
                  f:name: {}
                  f:resources:
                    f:limits:
                      f:cpu: {}
                      f:memory: {}
      manager: pulumi-kubernetes-dd8df665
      operation: Apply
      time: "2026-12-27T09:44:26Z"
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
      time: "2026-12-27T09:44:27Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:team: {}
      manager: labeller
      operation: Update
      time: "2026-12-27T09:44:27Z"
    name: web
    namespace: first-fixed-name
    resourceVersion: "382"
    uid: 6bde4da2-9850-410b-b7d7-5a019ecab0bf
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
        - env:
          - name: A
            value: a
          - name: B
            value: b
          image: web:1
          imagePullPolicy: IfNotPresent
          name: web
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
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
    - lastTransitionTime: "2026-12-27T09:44:25Z"
      lastUpdateTime: "2026-12-27T09:44:27Z"
      message: ReplicaSet "web-689d68595" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
provider:
  namespace: first-fixed-name
resources:
- id: first-fixed-name/web
  inputs:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: first-fixed-name
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - env:
            - name: A
              value: a
            - name: B
              value: b
            image: web:1
            name: web
            resources:
              limits:
                cpu: 1000m
                memory: 2048Mi
  outputs:
    __fieldManager: pulumi-kubernetes-dd8df665
    __initialApiVersion: apps/v1
    __inputs:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: first-fixed-name
      spec:
        replicas: 1
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - env:
              - name: A
                value: a
              - name: B
                value: b
              image: web:1
              name: web
              resources:
                limits:
                  cpu: 1000m
                  memory: 2048Mi
    __tenon:
      cluster: $CLUSTER
      format: 1
      held: 20ebd41cfdb46a33
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "2"
      creationTimestamp: "2026-12-27T09:44:25Z"
      generation: 2
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:spec:
            f:replicas: {}
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
              f:spec:
                f:containers:
                  k:{"name":"web"}:
                    .: {}
                    f:env:
                      k:{"name":"A"}:
                        .: {}
                        f:name: {}
                        f:value: {}
                      k:{"name":"B"}:
                        .: {}
                        f:name: {}
                        f:value: {}
                    f:image: {}
                    f:name: {}
                    f:resources:
                      f:limits:
                        f:cpu: {}
                        f:memory: {}
        manager: pulumi-kubernetes-dd8df665
        operation: Apply
        time: "2026-12-27T09:44:26Z"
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
        time: "2026-12-27T09:44:27Z"
      name: web
      namespace: first-fixed-name
      resourceVersion: "376"
      uid: 6bde4da2-9850-410b-b7d7-5a019ecab0bf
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
          - env:
            - name: A
              value: a
            - name: B
              value: b
            image: web:1
            imagePullPolicy: IfNotPresent
            name: web
            resources:
              limits:
                cpu: "1"
                memory: 2Gi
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
      - lastTransitionTime: "2026-12-27T09:44:25Z"
        lastUpdateTime: "2026-12-27T09:44:27Z"
        message: ReplicaSet "web-689d68595" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      observedGeneration: 2
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  urn: urn:pulumi:first-fixed-name::test::kubernetes:apps/v1:Deployment::subject
