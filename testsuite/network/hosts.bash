# Hosts on a switch, each with its own network, name and munged. Sourcing this starts the test again
# in namespaces of its own, with which everything ends.
apart=(unshare --net --mount --pid --fork --mount-proc --kill-child)
if [[ ! ${SPUR_TEST_IS_APART:-} ]]; then
	((EUID == 0)) && "${apart[@]}" true 2>/dev/null && SPUR_TEST_IS_APART=yes exec "${apart[@]}" bash "$0" "$@"
	echo '1..0 # SKIP needs root, to make network namespaces' && exit
fi
. "$SPUR_TEST_SOURCE/testsuite/network/lib.bash"

declare -A addresses=() holders=()

on() { nsenter --target "${holders[$1]}" --net --uts --mount --wd="$PWD" "${@:2}"; }
is_asleep() { [[ $(<"/proc/$1/comm") == sleep ]]; }

add_host() {
	unshare --net --uts --mount sleep infinity &
	holders[$1]=$!
	await is_asleep $! &&
		ip link add name "to-$1" master switch up type veth peer name eth0 netns $! &&
		on "$1" ip address add "${addresses[$1]}/24" dev eth0 &&
		on "$1" ip link set eth0 up && on "$1" ip link set lo up && on "$1" hostname "$1" &&
		on "$1" mount -t tmpfs -o mode=755 none "$scratch/munge" &&
		on "$1" munged --force --key-file="$scratch/key" --socket="$MUNGE_SOCKET" \
			--pid-file="$scratch/munge/pid" --seed-file="$scratch/munge/seed" --log-file="$scratch/munge/log"
}

# add_hosts NAME...: commands then run on the one named "login".
add_hosts() {
	local host name
	for host; do
		addresses[$host]=10.77.0.$((${#addresses[@]} + 1))
		echo "${addresses[$host]} $host"
	done >"$scratch/hosts"
	mount --bind "$scratch/hosts" /etc/hosts
	mkdir "$scratch/munge"
	make_key "$scratch/key"
	ip link add name switch up type bridge || bail_out 'this kernel has no bridges'
	for host; do add_host "$host" 2>/dev/null || bail_out "cannot make $host"; done
	for name in sacct sbatch scancel scontrol sdiag sinfo squeue srun; do
		eval "$name() { on login $name \"\$@\"; }"
	done
}

start_node() { on "$1" spurd; }
unplug() { ip link set "to-$1" nomaster; }
plug() { ip link set "to-$1" master switch; }
end_jobs() { :; }
