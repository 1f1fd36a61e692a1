#!/bin/bash
# Containment by cgroups of version 1.
# shellcheck source=testsuite/contain/cgroups.bash
. "$SPUR_TEST_SOURCE/testsuite/contain/cgroups.bash"

version=1 mount=/sys/fs/cgroup
cgroup_of() { echo "$mount/$2$(sed -En "s/^[0-9]+:([^:]*,)?$2(,[^:]*)?://p" "/proc/$1/cgroup")"; }
has_controller() { [[ -w $(cgroup_of $$ "$1")/tasks ]]; }
is_frozen() { prints FROZEN cat "$(cgroup_of "$1" freezer)/freezer.state"; }
memory_limits() { cat "$(cgroup_of "$1" memory)"/{../,}memory.{,memsw.}limit_in_bytes; }

needs_root 'cgroup v1' || exit 0
if has_controller freezer && has_controller devices; then
	check_cgroups
else
	skip 'cgroup v1' 'it is not mounted for writing'
fi
