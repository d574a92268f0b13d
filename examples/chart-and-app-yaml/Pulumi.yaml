name: chart-and-app-yaml
description: Installs a cache from a Helm chart, and an application that uses it.
runtime: yaml
config:
  chartVersion:
    type: string
    default: 1.0.0
resources:
  shop:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata:
        name: shop
  cache:
    type: kubernetes:helm.sh/v4:Chart
    properties:
      # For a chart from a repository, give its name here, with `version` and `repositoryOpts`.
      chart: ./charts/cache-${chartVersion}
      namespace: ${shop.metadata.name}
      values:
        maxMemory: 64mb
  web:
    type: kubernetes:apps/v1:Deployment
    properties:
      metadata:
        name: web
        namespace: ${shop.metadata.name}
      spec:
        replicas: 2
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.29
                env:
                  - name: CACHE_ADDRESS
                    value: cache:6379
                  - name: CACHE_PASSWORD
                    valueFrom:
                      secretKeyRef:
                        name: cache
                        key: password
    options:
      dependsOn:
        - ${cache}
