# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# Part of scripts/fetch: unpacks one of Debian's kernels into the current folder,
# which will be renamed to $folder. It may be of another release than the host's.

host_release() {
	sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# Prints the dependencies of package $1 whose names match the pattern $2.
dependencies() {
	apt-cache depends --important "$1" | awk -v want="$2" '$2 ~ want { print $2 }'
}

# Points apt at suite $1 on the host's mirror, with nothing installed and lists of our own.
use_suite() {
	local mirror suite

	# shellcheck disable=SC2016 # apt expands it
	mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $(host_release)" 'Origin: Debian' | sed -n 1p)
	[ -n "$mirror" ] || die "apt has no mirror of Debian. The guests need Debian 12 or 13, on amd64."

	mkdir -p apt/lists/partial apt/none
	for suite in $(printf '%s\n' "${1%-backports}" "$1" | uniq); do
		echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
	done >apt/sources.list
	printf 'Dir::%s "%s";\n' Etc::sourcelist "$PWD/apt/sources.list" Etc::sourceparts "$PWD/apt/none" \
		Etc::preferences /dev/null Etc::preferencesparts "$PWD/apt/none" \
		State::lists "$PWD/apt/lists" State::status /dev/null Cache "$PWD/apt" \
		Etc::main "$PWD/apt/main" >apt/config
	# apt reads this file after the host's own settings.
	echo "APT::Default-Release \"$1\";" >apt/main
	export APT_CONFIG=$PWD/apt/config
	apt-get update -qq -o APT::Sandbox::User="$(id -un)" >&2
}

# Prints all that installing these packages would bring.
closure() {
	apt-get install --simulate --no-install-recommends "$@" | awk '$1 == "Inst" { print $2 }'
}

# A kernel's configuration suits its own compiler, and its build tools need their own C library.
use_own_toolchain() {
	local libraries=$folder/usr/lib/x86_64-linux-gnu:$folder/lib/x86_64-linux-gnu loader programs program

	loader=$folder/$(find lib/ usr/lib/ -type f -name 'ld-linux-x86-64.so.2' -print -quit)
	mapfile -t programs < <(find usr/bin usr/lib*/gcc usr/lib/linux-kbuild-* -type f -executable)
	for program in "${programs[@]}"; do
		[[ $(readelf --program-headers "$program" 2>&1) == *INTERP* ]] || continue
		mv "$program" "$program.elf"
		# shellcheck disable=SC2016
		printf '#!/bin/sh\nexec "%s" --library-path "%s" --argv0 "$0" "%s" "$@"\n' \
			"$loader" "$libraries" "$folder/$program.elf" >"$program"
		chmod +x "$program"
	done
	printf 'override %s = %s\n' CROSS_COMPILE "$folder/usr/bin/x86_64-linux-gnu-" \
		PAHOLE "$folder/usr/bin/pahole" >>headers/.kernelvariables
}

unpack_kernel() {
	local suite flavour=amd64 image headers parts release

	case $1:$(host_release) in
	6.1:*) suite=bookworm ;;
	6.12:bookworm) suite=bookworm flavour=6.12-amd64 ;;
	6.12:*) suite=trixie ;;
	*) suite=trixie-backports ;;
	esac
	[ $suite = "$(host_release)" ] || use_suite $suite

	image=$(dependencies "linux-image-$flavour" '^linux-image-')
	headers=$(dependencies "linux-headers-$flavour" '^linux-headers-')
	if [ -z "$image" ] || [ -z "$headers" ]; then
		die "apt knows no linux-image-$flavour in $suite. This needs amd64 and, on Debian 12, bookworm-security."
	fi
	mapfile -t parts < <(
		dependencies "$image" '^linux-(binary|modules)-[0-9]'
		if [ -d apt ]; then closure "$headers"; else dependencies "$headers" '^linux-(headers|kbuild)-'; fi
	)
	unpack_package "$image" "$headers" "${parts[@]}"

	release=${image#linux-image-}
	echo "$release" >release
	[ -e lib ] || ln -s usr/lib lib
	ln -s "$(find . -type f \( -name vmlinuz -o -name "vmlinuz-$release" \))" vmlinuz
	ln -s "usr/src/$headers" headers
	sed -i "s|/usr/src/|$folder/usr/src/|" headers/Makefile
	[ ! -d apt ] || use_own_toolchain
	rm -rf apt
}
