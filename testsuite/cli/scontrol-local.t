#!/bin/bash
# What scontrol does with no controller: host lists, its grammar and its prompt.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

export SPUR_CONF=$scratch/missing.conf

is 'hostnames' $'gpu08\ngpu09\ngpu10\nlogin' scontrol show hostnames 'gpu[08-10],login'
is "a job's own nodes" $'n1\nn2' env SLURM_JOB_NODELIST='n[1-2]' scontrol show hostnames
is "under Spur's name for them" n7 env SPUR_JOB_NODELIST=n7 spur show hostnames
refused 'outside a job' 'host list is empty' env -u SPUR_JOB_NODELIST scontrol show hostnames
refused 'an enormous list' 'error' scontrol show hostnames 'n[1-99999999999]'
is 'hostlist keeps order and repeats' 'n[3,1,1-2]' scontrol show hostlist n3,n1,n1,n2
is 'hostlistsorted keeps repeats' 'n[1,1-3]' scontrol show hostlistsorted n3,n1,n1,n2
is 'spur show keeps neither' 'n[1-3]' spur show hostlist n3,n1,n1,n2
printf 'n1 # first\r\n\r\nn[2-3]\r\n' >hosts
is 'a file of names' 'n[1-3]' scontrol show hostlist "$PWD/hosts"
refused 'a file that is missing' 'nowhere.*No such file' scontrol show hostlist "$PWD/nowhere"

is 'words are cut short, in any case' n1 scontrol SHO HostN=n1
refused 'an unknown command' '^invalid keyword: shw' scontrol shw job
refused 'an unknown entity' '^invalid entity:jbo' scontrol show jbo
refused 'too few arguments' '^too few arguments for keyword:hold' scontrol hold
refused 'too many' '^too many arguments' scontrol ping twice
refused 'shutdown is never cut short' '^invalid keyword' scontrol shut
refused 'a command that Spur lacks' 'reboot is not supported' scontrol reboot n1
refused 'JSON where there is none' 'json for hostnames' scontrol --json show hostnames n1
refused 'an update of nothing' '^No valid entity' scontrol update Comment=x
refused 'a key that could be several' 'not supported: Min=1' scontrol update JobId=1 Min=1
refused 'a key with no value' '^Invalid input: Comment' scontrol update JobId=1 Comment
refused '+= where it means nothing' '^Invalid input: Comment\+=x' scontrol update JobId=1 Comment+=x
refused 'a count that overflows' 'Invalid NumTasks value' scontrol update JobId=1 NumTasks=4194304k
refused 'a missing configuration is named' 'missing.conf' scontrol show job
is 'errnumstr' 'Invalid job id specified' scontrol errnumstr 2017

is 'the prompt' $'scontrol: show hostlist "n1 n2" # both\nn[1-2]\nscontrol: !!\nn[1-2]\nscontrol: quit' \
	scontrol <<<$'show hostlist "n1 n2" # both\n!!\nquit\nversion'
refused 'fails if any line does' 'quote is not closed' scontrol <<<$'show "job\nversion'

undocumented() {
	local entity key
	for entity in job node partition reservation; do
		scontrol help $entity | tr -d = | grep . || echo "nothing-for-$entity"
	done | grep -vx 'PartitionName\|NodeCount' | while read -r key; do
		grep -qw -- "$key" "$SPUR_TEST_SOURCE/man/scontrol.1" || echo "$key"
	done
}
is 'the manual has every key' '' undocumented
