#!/usr/bin/env bash
# Installs bin/linkdesk under $DESTDIR$PREFIX, or removes it. Neither touches the data of `linkdesk dev`.
#
#   deploy/install.sh install|uninstall
#
# A Postgres or Redis that only this clone has goes into PREFIX/lib/linkdesk, where internal/localstore looks.
# With DESTDIR the files are meant for another system, so only the binary is written.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

readonly action=${1:-} staging=${DESTDIR:-}
say() { echo "$action: $*" >&2; }
fail() { say "$@"; exit 1; }

if [[ -n ${PREFIX:-} ]]; then
	prefix=${PREFIX/#\~\//${HOME:-}/} # not every shell expands the ~ in PREFIX=~/opt
	prefix=${prefix%/}
elif [[ -n $staging || -w /usr/local/bin ]] || ((EUID == 0)); then
	prefix=/usr/local
else
	prefix=${HOME:?give PREFIX}/.local
fi
[[ $prefix/ == /* ]] || fail "PREFIX must be a full path, not '$prefix'"
readonly bin=$staging$prefix/bin private=$staging$prefix/lib/linkdesk

# recreate_environment PROGRAM installs the clone's micromamba packages again, since they cannot be moved.
recreate_environment() {
	local from=$PWD/.tools/$1 list=$private/$1.txt status=0
	[[ -d $from/conda-meta ]] && command -v micromamba >/dev/null || return 1
	say "installing $1 into $private with micromamba"
	rm -rf "${private:?}/$1"
	micromamba env export --prefix "$from" --explicit >"$list" &&
		micromamba create --yes --quiet --prefix "$private/$1" --file "$list" >/dev/null || status=1
	rm -f "$list"
	return $status
}

# One that an earlier install made is kept, since existing data can be read only by that version of Postgres.
bring_along() {
	[[ -x .tools/bin/$1 ]] || return 0
	mkdir -p "$private/bin"
	if "$private/$1/bin/$1" --version >/dev/null 2>&1 || recreate_environment "$1"; then
		ln -sf "$private/$1/bin/$1" "$private/bin/"
	else
		ln -sf "$PWD/.tools/bin/$1" "$private/bin/"
		say "'linkdesk dev' will use the $1 in $PWD/.tools, so keep that folder"
	fi
}

check_path() {
	local found
	found=$(command -v linkdesk) || true
	if [[ :$PATH: != *":$bin:"* && :$PATH: != *":$bin/:"* ]]; then
		say "$bin is not on PATH; add this to your shell's profile: export PATH=\"$bin:\$PATH\""
	elif [[ ! $found -ef $bin/linkdesk ]]; then
		say "$found comes first on PATH, and will run instead"
	fi
}

case $action in
install)
	mkdir -p "$bin" 2>/dev/null && [[ -w $bin ]] ||
		fail "cannot write to $bin: use sudo, or run 'make install PREFIX=~/.local'"
	install -m 755 bin/linkdesk "$bin/linkdesk"
	say "installed $bin/linkdesk"
	[[ -z $staging ]] || exit 0
	deploy/setup.sh postgres redis || say "until then 'linkdesk dev' cannot run; the other commands can"
	bring_along postgres
	bring_along redis-server
	check_path
	;;
uninstall)
	[[ -e $bin/linkdesk || -e $private ]] || { say "there is no linkdesk in $bin"; exit 0; }
	rm -rf "$bin/linkdesk" "$private" || fail "cannot remove it: use sudo"
	say "removed $bin/linkdesk; the data of 'linkdesk dev', by default in ~/.local/share/linkdesk, is kept"
	;;
*) echo "usage: deploy/install.sh install|uninstall" >&2 && exit 1 ;;
esac
