# Users work while daemons are killed and commits fail. $SPUR_TEST_KILLS makes the run longer.
# shellcheck disable=SC2154 # The test sets $cluster and $torture_daemons.

verdict() { sed -n "s/^$1: //p" findings; }

# torture [PREFIX...]: with $torture_daemons as NAME=COMMAND. Controllers' names begin with c.
torture() {
	"$@" python3 "$SPUR_TEST_SOURCE/testsuite/torture/torture.py" "$cluster" "${SPUR_TEST_KILLS:-30}" \
		"${SPUR_TEST_SEED:-1}" "${torture_daemons[@]}" >findings ||
		bail_out "the run did not finish: $(<findings)"
	verdict tally | comment
	is 'each acknowledged change survives' '' verdict lost
	is 'no run starts twice' '' verdict twice
	is 'history agrees with what ran' '' verdict history
	is 'no process is left' '' verdict left
	eventually 'every CPU is free' 0/32/0/32 sinfo -h -o %C
	ok 'commits did fail' grep -q "cannot save the controller's state" "$cluster"/c*.log
}
