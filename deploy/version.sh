#!/usr/bin/env bash
# Prints the version of this source: $VERSION if it is set, or else what git describes, such as v1.2.0-3-g0ba05f7.
# Before the first tag it counts from v0.0.0, so that a later package is always an upgrade.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -n ${VERSION:-} ]]; then
	version=$VERSION
elif [[ ! -e .git ]] || ! commits=$(git rev-list --count HEAD 2>/dev/null); then
	version=v0.0.0-unknown
elif ! version=$(git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null); then
	version=v0.0.0-$commits-g$(git describe --always --exclude '*' --dirty)
fi

if [[ ! $version =~ ^v?[0-9][0-9A-Za-z.+-]*$ ]]; then
	echo "version: '$version' is not a version: set VERSION to one such as v1.2.0 or v1.2.0-rc1" >&2
	exit 1
fi
echo "$version"
