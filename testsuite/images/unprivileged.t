#!/bin/bash
# options.t again, as nobody, to whom /dev/fuse may be closed.
if ((EUID != 0)); then
	echo '1..0 # SKIP options.t has run without root already'
elif ! setpriv --reuid=65534 --regid=65534 --clear-groups test -x "$SPUR_TEST_BIN/spur"; then
	echo '1..0 # SKIP the build is closed to other users'
else
	exec setpriv --reuid=65534 --regid=65534 --clear-groups bash "$SPUR_TEST_SOURCE/testsuite/images/options.t"
fi
