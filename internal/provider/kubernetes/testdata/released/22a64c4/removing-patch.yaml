# Recorded from a release's binaries by the test's -record flag. Do not edit.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "3"
      tenon/journal-45fd8539: '{"manager":"pulumi-kubernetes-1e91a52e","by":"06a995e8d4b4d0a6","created":1798892342883,"at":1798892342884,"new":true,"patch":true,"taken":[{"owners":[{"apiVersion":"apps/v1","manager":"vendor","operation":"Apply","time":"2027-01-02T12:19:02Z"}],"path":["f:metadata","f:labels","f:tier"],"removed":true,"value":"front"},{"owners":[{"apiVersion":"apps/v1","manager":"vendor","operation":"Apply","time":"2027-01-02T12:19:02Z"}],"path":["f:spec","f:template","f:spec","f:containers","k:{\"name\":\"web\"}","f:env","k:{\"name\":\"A\"}","f:name"],"removed":true,"value":"A"},{"owners":[{"apiVersion":"apps/v1","manager":"vendor","operation":"Apply","time":"2027-01-02T12:19:02Z"}],"path":["f:spec","f:template","f:spec","f:containers","k:{\"name\":\"web\"}","f:env","k:{\"name\":\"A\"}","f:value"],"removed":true,"value":"a"}]}'
      tenon/remove: '["metadata.labels.tier", "spec.template.spec.containers[name=web].env[name=A]"]'
    creationTimestamp: "2027-01-02T12:19:02Z"
    generation: 4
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
      time: "2027-01-02T12:19:02Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:tenon/journal-45fd8539: {}
            f:tenon/remove: {}
      manager: pulumi-kubernetes-1e91a52e
      operation: Apply
      time: "2027-01-02T12:19:03Z"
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
      time: "2027-01-02T12:19:02Z"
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
      time: "2027-01-02T12:19:03Z"
    name: web
    namespace: second-removing-patch
    resourceVersion: "7278"
    uid: ce4d23d1-4f4f-46a0-8cce-d659130f8525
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
    - lastTransitionTime: "2027-01-02T12:19:02Z"
      lastUpdateTime: "2027-01-02T12:19:02Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2027-01-02T12:19:02Z"
      lastUpdateTime: "2027-01-02T12:19:03Z"
      message: ReplicaSet "web-5bc8f94b67" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 4
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
provider:
  namespace: second-removing-patch
resources:
- id: second-removing-patch/web
  inputs:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        tenon/remove: '["metadata.labels.tier", "spec.template.spec.containers[name=web].env[name=A]"]'
      name: web
      namespace: second-removing-patch
  outputs:
    __fieldManager: pulumi-kubernetes-1e91a52e
    __initialApiVersion: apps/v1
    __inputs:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations:
          tenon/remove: '["metadata.labels.tier", "spec.template.spec.containers[name=web].env[name=A]"]'
        name: web
        namespace: second-removing-patch
    __tenon:
      cluster: $CLUSTER
      clusterUid: $SYSTEM_UID
      format: 1
      journal:
      - 1798892342883
      - 1798892342884
      taken:
      - owners:
        - apiVersion: apps/v1
          manager: vendor
          operation: Apply
          time: "2027-01-02T12:19:02Z"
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
          time: "2027-01-02T12:19:02Z"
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
          time: "2027-01-02T12:19:02Z"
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
      creationTimestamp: "2027-01-02T12:19:02Z"
      generation: 4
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
        time: "2027-01-02T12:19:02Z"
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:tenon/journal-45fd8539: {}
              f:tenon/remove: {}
        manager: pulumi-kubernetes-1e91a52e
        operation: Apply
        time: "2027-01-02T12:19:03Z"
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
        time: "2027-01-02T12:19:02Z"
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
        time: "2027-01-02T12:19:03Z"
      name: web
      namespace: second-removing-patch
      resourceVersion: "7278"
      uid: ce4d23d1-4f4f-46a0-8cce-d659130f8525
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
      - lastTransitionTime: "2027-01-02T12:19:02Z"
        lastUpdateTime: "2027-01-02T12:19:02Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      - lastTransitionTime: "2027-01-02T12:19:02Z"
        lastUpdateTime: "2027-01-02T12:19:03Z"
        message: ReplicaSet "web-5bc8f94b67" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      observedGeneration: 4
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  urn: urn:pulumi:second-removing-patch::test::kubernetes:apps/v1:DeploymentPatch::subject
