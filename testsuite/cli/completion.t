#!/bin/bash
# Bash completion.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"
# shellcheck source=etc/spur.bash
. "$SPUR_TEST_SOURCE/etc/spur.bash"

# offers LINE: what a tab at its end offers.
offers() {
	COMP_LINE=$1 COMP_POINT=${#1} _spur
	echo "${COMPREPLY[*]}"
}

incomplete_commands() {
	local name
	for name in "$SPUR_TEST_BIN"/* "$SPUR_TEST_SBIN"/*; do
		name=${name##*/}
		complete -p "$name" >/dev/null || echo "$name is not registered"
		[[ $name == spur || $(offers "$name --versio") == --version ]] || echo "$name has no options"
	done
}

is 'every command completes' '' incomplete_commands
is 'verbs' 'cancel cluster control copy' offers 'spur c'
is 'the verb to be described' diag offers 'spur help di'
is 'an option with a value' --partition= offers 'scancel --part'
is 'one with an optional value' --json offers 'sdiag --js'
is 'under a verb' --interactive offers 'spur cancel --int'
is 'signals' 'USR1 USR2' offers 'scancel -s US'
is "scontrol's commands" 'requeue requeuehold' offers 'scontrol -M all req'
is 'its entities' 'hostlist hostlistsorted hostnames' offers 'scontrol -o show host'
is 'the same under spur show' partitions offers 'spur show pa'
is 'what can be updated' NodeName= offers 'scontrol update No'
is 'its keys' 'TimeLimit= TimeMin=' offers 'scontrol update JobId=1 Time'

start_cluster 'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=side Nodes=n2'
job=$(sleeper -H)

is 'partitions' 'main side' offers 'sbatch -p '
is 'after an equals sign' side offers 'squeue --partition=s'
is 'the last item of a list' main,side offers 'sinfo -p main,s'
is 'nodes' 'n1 n2' offers 'scontrol update NodeName='
is 'but not for a count of them' '' offers 'sbatch --nodes='
is 'jobs to cancel' "$job" offers 'scancel '
is 'jobs to release' "$job" offers 'spur control release '
is 'a name stays text' '\$\(touch\ ran\)' eval 'word= COMPREPLY=()
	_spur_offer <<<"\$(touch ran)"; echo "${COMPREPLY[*]}"'
