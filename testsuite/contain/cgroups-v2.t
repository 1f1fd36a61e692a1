#!/bin/bash
# Containment by cgroups of version 2. The agent gets a cgroup of its own, as from systemd.
# shellcheck source=testsuite/contain/cgroups.bash
. "$SPUR_TEST_SOURCE/testsuite/contain/cgroups.bash"

version=2 mount=$(awk '$3 == "cgroup2" { print $2; exit }' /proc/mounts)
cgroup_of() { echo "$mount$(sed -n 's/^0:://p' "/proc/$1/cgroup")"; }
has_controller() { grep -qw "$1" "$service/cgroup.controllers"; }
is_frozen() { grep -qx 'frozen 1' "$(cgroup_of "$1")/cgroup.events"; }
memory_limits() {
	local folder ram
	for folder in "$(cgroup_of "$1")"/{..,.}; do
		ram=$(<"$folder/memory.max")
		printf '%s\n' "$ram" $((ram + $(<"$folder/memory.swap.max")))
	done
}

# The second start is one with DelegateSubgroup=spur-agent.
start_node() (
	local folder=$service/spur-agent
	[[ -d $folder ]] || folder=$service
	echo 0 >"$folder/cgroup.procs" && exec spurd -N "$1"
)
stop_helpers() { [[ -z ${service:-} ]] || await find "$service" -depth -type d -delete; }

needs_root 'cgroup v2' || exit 0
if [[ $mount ]] && service=$(mktemp -d "$(cgroup_of $$)/test.XXXXXX"); then
	check_cgroups
else
	skip 'cgroup v2' 'it is not mounted for writing'
fi
