# What the tests of plugins share.
# shellcheck source=testsuite/steps/lib.bash
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

umask 022
plugins=$scratch/plugins
mkdir "$plugins"

# build_plugin SOURCE FILE [FLAG...]: from this folder into $plugins, and with no library.
build_plugin() {
	$SPUR_TEST_CC -D_GNU_SOURCE -Wall -shared -fPIC -I"$SPUR_TEST_INCLUDE" -o "$plugins/$2" \
		"$SPUR_TEST_SOURCE/testsuite/plugins/$1" "${@:3}" || bail_out "$1 does not compile"
}

# as_user COMMAND...: as someone who is no operator, if the test can be.
as_user() { if ((EUID == 0)); then as 2001 "$@"; else "$@"; fi; }

# listed TYPE: its state in `spur plugins`.
listed() { spur plugins | awk -v type="$1" '$1 == type { print $2 }'; }
