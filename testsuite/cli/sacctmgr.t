#!/bin/bash
# sacctmgr, limits at submission and `scontrol show assoc_mgr`, on real daemons.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

me=$(id -un)
admin() { sacctmgr -iQ "$@"; }
show() { sacctmgr -nP show "$@"; }
dump() { sacctmgr dump file="$1" && cat "$1"; }
answer() { sacctmgr "${@:2}" <<<"$1" >/dev/null; }
usage() { scontrol show assoc_mgr "${@:2}" | grep -- "$1"; }
on_terminal() { python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@" </dev/null | tr -d '\r'; }

start_cluster AccountingStorageEnforce=limits,qos Licenses=cad:4 PrivateData=usage \
	AccountingStorageTRES=license/cad,gres/gpu:a100 \
	'PartitionName=main Nodes=ALL Default=YES TRESBillingWeights=CPU=2,Mem=1G,License/cad=10'

admin add qos fast,slow Priority=5 MaxTRESPU=cpu=4,gres/gpu:a100=1 UsageFactor=0.5
admin modify qos fast set Preempt=slow IdleFillPreemptable=yes GraceTime=30 PreemptExemptTime=2:00
admin add account science "Description=it's: odd" GrpTRES=mem=2G,gres/gpu:a100=2 QOS=normal,fast
admin add account physics Parent=science MaxWall=1:00:00
admin add user "$me" Account=physics DefaultAccount=physics
admin add user ghost Account=physics Partition=main QOS+=slow Fairshare=parent
admin add coordinator Account=science Names=ghost

is 'settings come back' 'fast|slow|yes|00:00:30|00:02:00|0.500000|cpu=4,gres/gpu:a100=1' \
	show qos fast format=Name,Preempt,IdleFill,GraceTime,PreemptExempt,UsageFactor,MaxTRESPU
is 'an association inherits' '01:00:00|fast,normal,slow|parent' \
	show assoc user=ghost format=MaxWall,QOS,Share
is 'a user whom the system lacks is a problem' 'ghost|User does not have a uid' \
	show problem format=User,Problem
is 'the verb is the same command' 'science' spur accounts -nP show account science format=Account

before=$(dump before.cfg)
refused 'a mistyped verb' 'invalid keyword: modfy' admin modfy qos fast set Priority=1
refused 'a mistyped entity' "'qso'" admin modify qso fast set Priority=1
refused 'a mistyped setting' "Unknown option 'Prioity'" admin modify qos fast set MaxJobs=1 Prioity=1
refused 'a mistyped condition' "Unknown condition 'Acount'" admin delete user where Acount=physics
refused 'a setting without a value' "Unknown option 'MaxJobs'" admin modify qos fast set MaxJobs 1
refused 'an ambiguous setting' "Unknown option 'Max'" admin modify qos fast set Max=1
refused 'a forgotten set' "Unknown condition 'Priority'" admin modify qos fast Priority=1
refused 'a wrong number' 'MaxJobs \(1x\)' admin modify account physics set MaxJobs=1x
refused 'a wrong time' 'MaxWall \(soon\)' admin modify account physics set MaxWall=soon
refused 'a wrong flag' 'Flags \(NoReserv\)' admin modify qos fast set Flags=NoDecay,NoReserv
refused 'a flag that Spur lacks' 'lacks the QOS flag Relative' admin modify qos fast set Flags=Relative
refused 'a wckey' 'lacks DefaultWCKey' admin modify user ghost set DefaultWCKey=k
refused 'a name that a dump could not hold' 'a name has none of' admin add account "a:b"
refused 'a loop of accounts' 'beneath itself' admin modify account science set Parent=physics
refused 'another cluster' 'is not this cluster' admin add cluster elsewhere
refused 'deleting without a condition' 'No conditions' admin delete user
refused 'deleting an empty name' 'expected a name' admin delete user name= account=physics
refused 'a condition that matches nobody' 'Nothing deleted' admin delete user where qos=nothing
refused 'deleting root' 'root cannot be removed' admin delete account root
refused 'half a command' "no association in 'nowhere'" \
	admin modify user ghost set MaxJobs=3 DefaultAccount=nowhere
refused 'read-only' 'readonly' admin -r add qos more
printf '%s\n' "Parent - 'root'" "Account - 'fine'" "Account - 'bad':Fairshare=lots" >bad.cfg
refused 'a file with a bad line' 'line 3' admin load bad.cfg
ok 'a change that is declined' answer n add qos more
is 'none of those changed anything' "$before" dump after.cfg

is 'the log has the refusal' "update|error|$me|user:ghost" \
	show txn entity=user outcome=error format=Action,Outcome,Actor,Where
scontrol create reservation ReservationName=r Start=now+1day Duration=5 Nodes=n1 Users="$me" >/dev/null
is 'and reservations' 'create|reservation:r' show txn limit=1 format=Action,Where
scontrol delete reservation r
ok 'its details are JSON' python3 -c 'import json, sys; [json.loads(l) for l in open(sys.argv[1])]' \
	<(show txn entity=qos format=Info)

stop_daemon controller KILL
start_controller
is 'all of it outlives a crash' "$before" dump after.cfg

job=$(sleeper -c 2 --mem=1G -L cad)
await_state "$job" RUNNING
is 'a job takes its defaults' 'physics normal 1:00:00' field "$job" '%a %q %l'
is 'and is billed' 'AllocTRES=cpu=2,mem=1G,node=1,billing=15,license/cad=1' keys job "$job" AllocTRES
held=$(sleeper --mem=1500)
is 'a limit above holds the next' AssocGrpMemLimit field "$held" %r
refused 'an association with jobs stays' 'Job\(s\) active' admin delete account physics
admin modify account science set GrpTRES=mem=512
ok 'the brief layout shows a cap that is exceeded' usage 'mem=512(1024).* OverLimit=GrpTRES$' "$me"
ok "and Slurm's does" usage 'GrpTRES=cpu=N(2),mem=512(1024)' account=science flags=assoc
refused 'an unknown flag' "invalid flag 'nothing'" scontrol show assoc_mgr flags=nothing
ok 'a person is warned of a job that can never start' \
	grep -q 'never start.*GrpTRES mem=512M of the account science' \
	<(on_terminal sbatch --mem=600 -o /dev/null --wrap true)
is 'a script is not' '' sh -c 'sbatch -Q --mem=600 -o /dev/null --wrap true 2>&1'
admin modify account science set GrpTRES=mem=2G
end_jobs

if needs_root 'ranks and private usage'; then
	nobody=$(id -u nobody)
	admin add account arts
	admin add user nobody Account=arts
	is 'usage shows a user only their own accounts' $'Account=root\nAccount=arts' \
		sh -c "setpriv --reuid=$nobody --clear-groups --regid=$nobody scontrol show assoc_mgr | grep -o '^Account=[a-z]*'"
	refused 'the log is for operators' 'only an operator' as "$nobody" sacctmgr show txn
	job=$(sleeper -H)
	refused "a user cannot cancel another's job" 'denied' as "$nobody" scancel "$job"
	admin modify account science set MaxJobs=5
	admin add coordinator Account=science Names=nobody
	ok 'a coordinator can' as "$nobody" scancel "$job"
	refused 'but cannot hand down more than the account has' 'can not increase' \
		as "$nobody" sacctmgr -i modify user ghost set MaxJobs=6
	refused 'nor lift the limits of the account itself' 'denied' \
		as "$nobody" sacctmgr -i modify account science set MaxJobs=-1
	admin modify user nobody set AdminLevel=Operator
	refused 'an operator makes no administrator' 'only an administrator' \
		as "$nobody" sacctmgr -i modify user nobody set AdminLevel=Admin
	refused 'and drains no node' 'Invalid user id' \
		as "$nobody" scontrol update NodeName=n1 State=DRAIN Reason=x
	admin modify user nobody set AdminLevel=Admin
	ok 'an administrator does' as "$nobody" scontrol update NodeName=n1 State=DRAIN Reason=x
fi

stop_cluster
rm -r "$cluster"
start_cluster AccountingStorageTRES=gres/gpu:a100
ok 'a dump loads into an empty cluster' admin load file=before.cfg
is 'and gives the same dump' "$before" dump after.cfg
ok 'loading it again is harmless' admin load before.cfg
is 'commands are read from standard input' $'fast\nslow' \
	sh -c 'printf "%s\n" "show qos fast format=name" "list qos name=slow format=name" | sacctmgr -nP'
