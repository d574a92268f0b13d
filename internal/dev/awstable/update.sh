#!/usr/bin/env bash
# Makes internal/aws/table/types.zip again. It needs micromamba and npm.
#
#   update.sh CloudformationSchema.zip
#
# The argument is AWS's archive of resource schemas, or the same files as a .tar.gz.
# The other sources are AWS's too: cfn-lint (MIT-0) and @aws-cdk/aws-service-spec (Apache-2.0).
set -euo pipefail
archive=$(realpath "${1:?name the archive of resource schemas}")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
micromamba create --quiet --yes --no-deps --prefix "$work/lint" --override-channels --channel conda-forge cfn-lint=1.47.1
tar -xzf "$work/$(npm pack --silent --pack-destination "$work" @aws-cdk/aws-service-spec@0.1.239)" -C "$work"
go run . "$archive" "$(find "$work/lint" -type d -path '*/cfnlint/data/schemas')" "$work/package/db.json.gz" ../../aws/table/types.zip
