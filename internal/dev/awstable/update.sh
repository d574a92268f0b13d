#!/usr/bin/env bash
# Makes types.zip again. It needs micromamba and npm.
# Schemas: cfn-lint (MIT-0). Names of newer types: @aws-cdk/aws-service-spec (Apache-2.0). Both are AWS's.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
micromamba create --quiet --yes --no-deps --prefix "$work/lint" --override-channels --channel conda-forge cfn-lint=1.47.1
tar -xzf "$work/$(npm pack --silent --pack-destination "$work" @aws-cdk/aws-service-spec@0.1.239)" -C "$work"
go run . "$(find "$work/lint" -type d -path '*/cfnlint/data/schemas')" "$work/package/db.json.gz" ../../aws/table/types.zip
