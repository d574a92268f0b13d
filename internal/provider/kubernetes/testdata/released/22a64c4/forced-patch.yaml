# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "4"
      pulumi.com/patchForce: "true"
      tenon/journal-ec2f9d5b: '{"manager":"pulumi-kubernetes-1b92111f","by":"1d6b1cc071d72809","created":1798892344088,"at":1798892345156,"patch":true,"taken":[{"owners":[{"apiVersion":"apps/v1","manager":"vendor","operation":"Apply","time":"2027-01-02T12:19:03Z"}],"path":["f:spec","f:template","f:spec","f:containers","k:{\"name\":\"web\"}","f:args"],"value":["--a","--b"]},{"owners":[{"apiVersion":"apps/v1","manager":"kubectl-edit","operation":"Update","time":"2027-01-02T12:19:03Z"}],"path":["f:spec","f:template","f:spec","f:containers","k:{\"name\":\"web\"}","f:env","k:{\"name\":\"B\"}","f:value"],"value":"b"},{"owners":[{"apiVersion":"apps/v1","manager":"vendor","operation":"Apply","time":"2027-01-02T12:19:03Z"}],"path":["f:spec","f:template","f:spec","f:containers","k:{\"name\":\"web\"}","f:image"],"value":"vendor:1"}]}'
    creationTimestamp: "2027-01-02T12:19:03Z"
    generation: 4
    labels:
      tier: front
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            f:tier: {}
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
                  f:env:
                    k:{"name":"A"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                  f:name: {}
      manager: vendor
      operation: Apply
      time: "2027-01-02T12:19:03Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:pulumi.com/patchForce: {}
            f:tenon/journal-ec2f9d5b: {}
        f:spec:
          f:template:
            f:spec:
              f:containers:
                k:{"name":"web"}:
                  .: {}
                  f:args: {}
                  f:env:
                    k:{"name":"B"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"C"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                  f:image: {}
                  f:name: {}
      manager: pulumi-kubernetes-1b92111f
      operation: Apply
      time: "2027-01-02T12:19:05Z"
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
      manager: kubectl-edit
      operation: Update
      time: "2027-01-02T12:19:03Z"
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
      time: "2027-01-02T12:19:05Z"
    name: web
    namespace: second-forced-patch
    resourceVersion: "7401"
    uid: 51d4cc9b-f346-4648-a1f3-63c6ce822d03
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
          - --ours
          env:
          - name: B
            value: ours
          - name: A
            value: a
          - name: C
            value: ours
          image: ours:2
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
    - lastTransitionTime: "2027-01-02T12:19:03Z"
      lastUpdateTime: "2027-01-02T12:19:03Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2027-01-02T12:19:03Z"
      lastUpdateTime: "2027-01-02T12:19:05Z"
      message: ReplicaSet "web-7c945f74cd" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 4
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
provider:
  namespace: second-forced-patch
resources:
- id: second-forced-patch/web
  inputs:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        pulumi.com/patchForce: "true"
      name: web
      namespace: second-forced-patch
    spec:
      template:
        spec:
          containers:
          - args:
            - --ours
            env:
            - name: B
              value: ours
            - name: C
              value: ours
            image: ours:2
            name: web
  outputs:
    __fieldManager: pulumi-kubernetes-1b92111f
    __initialApiVersion: apps/v1
    __inputs:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations:
          pulumi.com/patchForce: "true"
        name: web
        namespace: second-forced-patch
      spec:
        template:
          spec:
            containers:
            - args:
              - --ours
              env:
              - name: B
                value: ours
              - name: C
                value: ours
              image: ours:2
              name: web
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      held: 495e23f59fda0561
      journal:
      - 1798892344088
      - 1798892345156
      taken:
      - owners:
        - apiVersion: apps/v1
          manager: vendor
          operation: Apply
          time: "2027-01-02T12:19:03Z"
        path:
        - f:spec
        - f:template
        - f:spec
        - f:containers
        - k:{"name":"web"}
        - f:image
        value: vendor:1
      - owners:
        - apiVersion: apps/v1
          manager: vendor
          operation: Apply
          time: "2027-01-02T12:19:03Z"
        path:
        - f:spec
        - f:template
        - f:spec
        - f:containers
        - k:{"name":"web"}
        - f:args
        value:
        - --a
        - --b
      - owners:
        - apiVersion: apps/v1
          manager: kubectl-edit
          operation: Update
          time: "2027-01-02T12:19:03Z"
        path:
        - f:spec
        - f:template
        - f:spec
        - f:containers
        - k:{"name":"web"}
        - f:env
        - k:{"name":"B"}
        - f:value
        value: b
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "4"
        pulumi.com/patchForce: "true"
      creationTimestamp: "2027-01-02T12:19:03Z"
      generation: 4
      labels:
        tier: front
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:tier: {}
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
                    f:env:
                      k:{"name":"A"}:
                        .: {}
                        f:name: {}
                        f:value: {}
                    f:name: {}
        manager: vendor
        operation: Apply
        time: "2027-01-02T12:19:03Z"
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:pulumi.com/patchForce: {}
              f:tenon/journal-ec2f9d5b: {}
          f:spec:
            f:template:
              f:spec:
                f:containers:
                  k:{"name":"web"}:
                    .: {}
                    f:args: {}
                    f:env:
                      k:{"name":"B"}:
                        .: {}
                        f:name: {}
                        f:value: {}
                      k:{"name":"C"}:
                        .: {}
                        f:name: {}
                        f:value: {}
                    f:image: {}
                    f:name: {}
        manager: pulumi-kubernetes-1b92111f
        operation: Apply
        time: "2027-01-02T12:19:05Z"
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
        manager: kubectl-edit
        operation: Update
        time: "2027-01-02T12:19:03Z"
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
        time: "2027-01-02T12:19:05Z"
      name: web
      namespace: second-forced-patch
      resourceVersion: "7401"
      uid: 51d4cc9b-f346-4648-a1f3-63c6ce822d03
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
            - --ours
            env:
            - name: B
              value: ours
            - name: A
              value: a
            - name: C
              value: ours
            image: ours:2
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
      - lastTransitionTime: "2027-01-02T12:19:03Z"
        lastUpdateTime: "2027-01-02T12:19:03Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      - lastTransitionTime: "2027-01-02T12:19:03Z"
        lastUpdateTime: "2027-01-02T12:19:05Z"
        message: ReplicaSet "web-7c945f74cd" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      observedGeneration: 4
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  urn: urn:pulumi:second-forced-patch::test::kubernetes:apps/v1:DeploymentPatch::subject
