# Controllers c1 to c4, a login host and two nodes. Each controller has files of its own.
. "$SPUR_TEST_SOURCE/testsuite/network/hosts.bash"

add_hosts c1 c2 c3 c4 login n1 n2

# configure CONTROLLER...: with the lines in $settings too.
configure() {
	local host
	write_config "${@/#/SlurmctldHost=}" "AuthInfo=socket=$MUNGE_SOCKET" MinJobAge=100000 \
		CommunicationParameters=NoCtldInAddrAny 'NodeName=n[1-2] CPUs=16 RealMemory=16000 Port=6818' \
		${settings+"${settings[@]}"}
	for host in c1 c2 c3 c4; do
		sed -E "s|^(StateSaveLocation=.*)|\1.$host|; s|/controller\.|/$host.|" "$SPUR_CONF" >"$cluster/$host.conf"
	done
}

# start CONTROLLER [OPTION...]
start() { on "$1" spurctld -f "$cluster/$1.conf" "${@:2}"; }

start_nodes() { start_node n1 && start_node n2 && await prints idle node_states; }

# roles: each controller's, in order.
roles() { scontrol --json ping | jq -r '[.pings[].role] | join(" ")'; }
with_role() { scontrol --json ping | jq -er "first(.pings[] | select(.role == \"$1\")).hostname"; }
leader() { await with_role leader && with_role leader; }
is_level() { scontrol --json ping | jq -e '[.pings[] | select(.role == "follower" and .lag < 100)] | length == 2'; }
is_whole() { with_role leader && is_level; }

# large_script FILE: 4 MB that no store has room for already.
large_script() { { echo '#!/bin/sh' && head -c 3000000 /dev/urandom | base64 | sed 's/^/# /'; } >"$1"; }

start_group() {
	configure c1 c2 c3
	{ start c1 && start c2 && start c3 && await is_whole && start_nodes; } ||
		bail_out 'the group did not form'
}
