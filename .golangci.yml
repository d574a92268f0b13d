version: "2"
run:
  build-tags: [peer, proof, slow, kustomize_disable_go_plugin_support]
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # The direction of imports, as docs/architecture.md describes it. A pkg is a prefix unless it ends in $.
    # In lax mode, an entry under allow is an exception to a shorter one under deny.
    depguard:
      rules:
        only-providers-import-pulumi:
          files: ["${base-path}/cmd/**", "${base-path}/internal/**", "!${base-path}/internal/{provider,dev,cli/inspect}/**", "!$test"]
          deny:
            - { pkg: github.com/pulumi/, desc: "values cross the Pulumi boundary once, in provider/wire" }
        the-product-does-not-import-dev:
          files: ["${base-path}/cmd/**", "${base-path}/internal/**", "!${base-path}/internal/dev/**", "!$test"]
          deny:
            - { pkg: tenon/internal/dev/, desc: it is only for tests and generators }
        providers-do-not-link-the-command:
          files: ["${base-path}/cmd/pulumi-resource-*/**", "${base-path}/internal/{provider,kube,helm,aws}/**", "!$test"]
          deny:
            - { pkg: tenon/internal/sandbox, desc: the providers must start quickly }
            - { pkg: tenon/internal/cli, desc: the providers must start quickly }
        # So a provider cannot start pulumi. The two exceptions run a chart's post-renderer and git.
        providers-start-no-program:
          files:
            - "${base-path}/cmd/pulumi-resource-*/**"
            - "${base-path}/internal/{provider,kube,helm,aws}/**"
            - "!${base-path}/internal/{helm/render/postrenderer,kube/manifest/giturl}.go"
            - "!$test"
          deny:
            - { pkg: os/exec, desc: "a provider knows its call, the cluster and its own process, and nothing else" }
            - { pkg: github.com/pulumi/pulumi/sdk/v3/go/auto, desc: the Automation API starts pulumi }
        lower-layers-do-not-import-the-top:
          files: ["${base-path}/internal/**", "!${base-path}/internal/{provider,cli,dev}/**", "!$test"]
          deny:
            - { pkg: tenon/internal/provider/, desc: imports run downwards }
            - { pkg: tenon/internal/cli, desc: imports run downwards }
        sorts-of-resource-do-not-import-the-provider:
          files: ["${base-path}/internal/provider/kubernetes/*/**", "${base-path}/internal/provider/wire/**", "!$test"]
          deny:
            - { pkg: tenon/internal/provider/kubernetes$, desc: it hands calls on to this package }
        cluster-does-not-import-its-users:
          files: ["${base-path}/internal/kube/cluster/**", "!$test"]
          deny:
            - { pkg: tenon/internal/kube/apply, desc: imports run downwards }
            - { pkg: tenon/internal/kube/await, desc: imports run downwards }
            - { pkg: tenon/internal/kube/manifest, desc: imports run downwards }
            - { pkg: tenon/internal/helm, desc: imports run downwards }
        decisions-do-no-io:
          files:
            - "${base-path}/internal/doc/**"
            - "${base-path}/internal/kube/{crdcheck,describe,deviation,field,finding,object,journal,kinds,packing,plan,ready,resize,restart,shipped,state,successor}/**"
            - "${base-path}/internal/{change,helm/plan,textdiff}/**"
            - "${base-path}/internal/aws/{facts,schema,plan}/**"
            - "!$test"
          list-mode: lax
          deny:
            - { pkg: os, desc: this package is pure }
            - { pkg: net$, desc: this package is pure }
            - { pkg: net/http, desc: this package is pure }
            - { pkg: k8s.io/client-go/, desc: this package is pure }
            - { pkg: github.com/aws/, desc: this package is pure }
            - { pkg: helm.sh/, desc: this package is pure }
            - { pkg: tenon/, desc: a pure package imports only pure packages }
          allow:
            - tenon/internal/change$
            - tenon/internal/doc$
            - tenon/internal/memo$
            - tenon/internal/aws/facts$
            - tenon/internal/textdiff$
            - tenon/internal/kube/deviation$
            - tenon/internal/kube/field$
            - tenon/internal/kube/finding$
            - tenon/internal/kube/object$
            - tenon/internal/kube/journal$
            - tenon/internal/kube/kinds$
            - tenon/internal/kube/packing$
            - tenon/internal/kube/plan$
            - tenon/internal/kube/ready$
            - tenon/internal/kube/resize$
            - tenon/internal/kube/restart$
            - tenon/internal/kube/state$
            - tenon/internal/aws/table$
            - tenon/internal/aws/schema$
            - tenon/internal/aws/plan$
        facts-do-not-import-decisions:
          files: ["${base-path}/internal/doc/**", "${base-path}/internal/kube/{field,object,journal,kinds}/**", "${base-path}/internal/aws/schema/**", "!$test"]
          deny:
            - { pkg: tenon/internal/kube/plan, desc: imports run downwards }
            - { pkg: tenon/internal/kube/ready, desc: imports run downwards }
            - { pkg: tenon/internal/kube/state, desc: imports run downwards }
            - { pkg: tenon/internal/aws/plan, desc: imports run downwards }
    forbidigo:
      forbid:
        - { pattern: '^(os\.StartProcess|syscall\.(Exec|ForkExec|StartProcess))$', msg: only the tenon command starts programs }
    staticcheck:
      dot-import-whitelist: [tenon/internal/dev/testbed]
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: '_test\.go|^internal/dev/', linters: [revive], text: dot-imports }
      - { path: ^(internal/cli|demo)/, linters: [forbidigo] }
formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, prefix(tenon/)]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
