#!/usr/bin/env bash
# Installs into a scratch folder, and tests what is there: tests/install/run.sh [WAY [TOPIC...]].
#
# WAY is checkout (make install), package (make deb) or clone (of the last commit); by default each in turn.
# The TOPICs are those of the curl tests; by default all.
set -euo pipefail
cd "$(dirname "$0")/../.."
source scripts/packages.sh

# same WHAT EXPECTED ACTUAL
same() {
    diff <(echo "$2") <(echo "$3") || { echo "Wrong: $1" >&2 && return 1; }
}

build() {
    make -s -j"$(nproc)" WERROR=1 "$@"
}

# Each of these sets $prefix, and installs to it under $root.
install_checkout() {
    prefix=/opt/fleet
    build install DESTDIR="$root" PREFIX="$prefix"
}

install_clone() {
    prefix=/usr/local
    git clone -q "file://$PWD" "$scratch/source"
    build -C "$scratch/source" install DESTDIR="$root"
    rm -rf "$scratch/source"
}

install_package() {
    prefix=/usr
    need_packages debhelper lintian
    build deb >/dev/null
    local packages=(build/deb/{fleetpathd,libfleetpath0,libfleetpath-dev}_*.deb) package
    lintian --allow-root --fail-on error,warning "${packages[@]}"
    for package in "${packages[@]}"; do
        dpkg-deb -x "$package" "$root"
    done
    same "the package's version" "$("$root/usr/bin/fleetpathd" --version)" \
        "fleetpathd $(dpkg-deb -f "${packages[0]}" Version)"
    same "the unit's command" "/usr/bin/fleetpathd --config $(dpkg-deb -I "${packages[0]}" conffiles)" \
        "$(sed -n 's/^ExecStart=//p' "$root/lib/systemd/system/fleetpathd.service")"
    check_package_scripts
}

# Without the parts that debhelper adds, which would restart this machine's own service.
check_package_scripts() {
    local token=$root/etc/fleetpathd/token store=$root/var/lib/fleetpathd/fleetpath.db first
    install -D /dev/null "$store"
    DPKG_ROOT=$root sh debian/fleetpathd.postinst configure >/dev/null
    same "the token's mode and size" '600 48' "$(stat -c '%a %s' "$token")"
    first=$(<"$token")
    DPKG_ROOT=$root sh debian/fleetpathd.postrm upgrade
    DPKG_ROOT=$root sh debian/fleetpathd.postinst configure
    same 'the token after an upgrade' "$first" "$(<"$token")"
    DPKG_ROOT=$root sh debian/fleetpathd.postrm purge >/dev/null
    same 'what a purge leaves' "$store" "$(find "$root" -path "$token" -o -path "$store")"
}

flags_in() {
    grep -oE -- '--[a-z-]+' | sort -u
}

check_manual_pages() {
    local program
    for program in fleetpathd fleetpath-sim; do
        same "the flags in $program(1)" "$("$root$prefix/bin/$program" --help | flags_in)" \
            "$(zcat -f "$root$prefix/share/man/man1/$program".1* | sed '/^\.\\"/d; s/\\-/-/g' | flags_in)"
    done
}

names_in() {
    nm --extern-only --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort
}

check_library() {
    local libdir header=$root$prefix/include/fleetpath.h example=$root$prefix/share/doc/fleetpathd/docs/examples/reroute.c
    local declared expected shared static program
    libdir=$(dirname "$(find "$root" -name libfleetpath.so)")
    declared=$(grep -oP 'fleetpath_\w+(?=\()' "$header" | sort)
    same 'what the shared library exports' "$declared" "$(names_in --dynamic "$libdir/libfleetpath.so")"
    same 'what the static library exports' "$declared" "$(names_in "$libdir/libfleetpath.a")"

    local -x PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libdir/pkgconfig
    same "pkg-config's version" "$("$root$prefix/bin/fleetpathd" --version)" "fleetpathd $(pkg-config --modversion fleetpath)"
    read -ra shared < <(pkg-config --cflags --libs fleetpath)
    read -ra static < <(pkg-config --cflags --libs --static fleetpath)
    cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$example" "${shared[@]}" -o "$scratch/shared"
    cc -static "$example" "${static[@]}" -o "$scratch/static"
    c++ -std=c++20 -Wall -Wpedantic -Werror -x c++ "$example" "${shared[@]}" -o "$scratch/c++"
    same 'the soname' libfleetpath.so.0 "$(objdump -p "$scratch/shared" | grep -o 'libfleetpath.*')"
    expected=$(grep '^cost ' docs/library.md)
    for program in shared static c++; do
        same "the output of the $program example" "$expected" "$(LD_LIBRARY_PATH=$libdir "$scratch/$program")"
    done
}

case ${1-checkout} in
checkout | package | clone) ;;
*) echo "Usage: tests/install/run.sh [checkout|package|clone [TOPIC...]]" >&2 && exit 2 ;;
esac
ways=("${@:1:1}")
(($#)) || ways=(checkout package clone)

need_packages "${BUILD_PACKAGES[@]}" g++ git curl jq
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for way in "${ways[@]}"; do
    root=$scratch/$way
    "install_$way"
    check_manual_pages
    check_library
    echo -n "Installed from the $way: "
    FLEETPATH_TEST_DAEMON=$root$prefix/bin/fleetpathd tests/http/run.sh "${@:2}"
done
