# Copy this file to .github/workflows/ in a project that has pinned Tenon with `tenon install --from`.
# It needs two repository secrets, PULUMI_ACCESS_TOKEN and KUBECONFIG_CONTENT, and your stack's name under STACK.
name: pulumi
on:
  pull_request:
  push: {branches: [main]}
  schedule: [{cron: "17 6 * * *"}]

# Updates wait for each other, and none is cancelled once it has begun. A drift check has a group of
# its own, since in the updates' group it would take the place of a waiting update.
concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

permissions:
  contents: read
  pull-requests: write

env:
  STACK: prod
  PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}

jobs:
  pulumi:
    # Pull requests from forks and from Dependabot get no secrets.
    if: github.event_name != 'pull_request' || (github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]')
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # An update takes the newest commit, so that running an old job again undoes nothing.
          ref: ${{ github.event_name == 'push' && github.ref || '' }}
          persist-credentials: false
      - uses: pulumi/actions@v6 # with no command, it only installs Pulumi

      - name: Log in to the cluster
        env:
          KUBECONFIG_CONTENT: ${{ secrets.KUBECONFIG_CONTENT }}
        run: |
          umask 077
          mkdir -p ~/.kube
          printenv KUBECONFIG_CONTENT >~/.kube/config

      - name: Install the program's dependencies
        run: pulumi install --no-plugins

      - name: Preview
        if: github.event_name == 'pull_request'
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        run: |
          code=0
          .tenon-launcher/tenon preview --stack "$STACK" --refresh -o markdown >"$RUNNER_TEMP/preview.md" || code=$?
          gh pr comment "$PULL_REQUEST" --body-file "$RUNNER_TEMP/preview.md"
          case $code in
            0 | 1) ;; # no change, or a change
            3) echo "::warning::This change loses, replaces or overwrites something. Read the preview before you merge." ;;
            *) exit "$code" ;; # the preview has failed, or the update would be refused
          esac

      - name: Update
        if: github.event_name == 'push'
        run: pulumi up --stack "$STACK" --refresh --yes

      - name: Check for drift
        if: github.event_name == 'schedule'
        run: .tenon-launcher/tenon drift --stack "$STACK" -o markdown >>"$GITHUB_STEP_SUMMARY"
