#!/usr/bin/env bash
# Builds linkdesk for $GOOS and $GOARCH, with its version and commit linked in. $VERSION and $COMMIT override git's.
#
#   deploy/build.sh [--release] OUTPUT
#
# A release is static and stripped, and holds no path of the machine that built it.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(deploy/version.sh)
commit=${COMMIT:-$(git --git-dir=.git rev-parse --quiet --verify HEAD 2>/dev/null || true)}
ldflags="-X linkdesk/internal/version.linkedVersion=$version -X linkdesk/internal/version.linkedCommit=$commit"
flags=(-buildvcs=false) # Go would fail where git refuses to read the checkout
if [[ ${1:-} == --release ]]; then
	shift
	export CGO_ENABLED=0
	flags+=(-trimpath)
	ldflags+=' -s -w'
fi
go build "${flags[@]}" -ldflags "$ldflags" -o "${1:?usage: deploy/build.sh [--release] OUTPUT}" ./cmd/linkdesk
