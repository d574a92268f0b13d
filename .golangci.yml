version: "2"
run:
  build-tags: [peer]
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        only-providers-import-pulumi:
          files: ["!**/internal/provider/**", "!**/internal/dev/trial/**", "!**/bench/**", "!**/examples/**"]
          deny:
            - pkg: github.com/pulumi
              desc: values cross the Pulumi boundary once, in provider/wire
        decisions-do-no-io:
          files: ["**/internal/doc/**", "**/field/*.go", "**/object/**", "**/plan/**", "**/ready/**", "**/state/**", "**/aws/schema/**", "!$test"]
          deny:
            - { pkg: os, desc: this package is pure }
            - { pkg: net/http, desc: this package is pure }
            - { pkg: k8s.io/client-go, desc: this package is pure }
            - { pkg: tenon/internal/kube/cluster, desc: this package is pure }
        providers-do-not-link-the-sandbox:
          files: ["**/internal/provider/**", "**/internal/kube/**", "**/internal/aws/**", "!$test"]
          deny:
            - { pkg: tenon/internal/sandbox, desc: the providers must start quickly }
    staticcheck:
      dot-import-whitelist: [tenon/internal/dev/testbed]
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: _test\.go, linters: [revive], text: dot-imports }
formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, prefix(tenon/)]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
