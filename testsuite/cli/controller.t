#!/bin/bash
# spurctld: what it refuses at start and on its socket, reconfiguring, and long listings.
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

mkdir plugins
write_config "PluginDir=$PWD/plugins" SelectType=select/mine
refused 'a missing plugin is named, with those there are' 'no plugin select/mine.*select/linear' spurctld
cp "$SPUR_TEST_LIB/spur/priority_basic.so" plugins/select_mine.so
refused 'so is a plugin of another kind' 'priority/basic' spurctld

cat >mail <<END
#!/bin/sh
echo "\$2 to \$3" >>$PWD/mailbox
END
chmod +x mail
start_cluster "MailProg=$PWD/mail" MailDomain=example.org
refused 'a second controller is refused' 'already running' spurctld

job=$(submit -o /dev/null -J post --mail-type=FAIL --mail-user=ann --wrap 'exit 3')
mailbox() { sed -E 's/[0-9:]{8}/T/' mailbox; }
eventually 'mail goes through MailProg' \
	"Slurm Job_id=$job Name=post Failed, Run time T, FAILED, ExitCode 3 to ann@example.org" mailbox
refused 'a recipient cannot be an option' 'mail address' sbatch --mail-type=END --mail-user=-oX --wrap true

# send HEX: sends bytes to the controller's socket, and prints the text of its answer.
send() {
	python3 - "$(grep -o "@spur[^ ]*test$$[^ ]*" /proc/net/unix | head -1)" "$1" <<'END'
import socket, sys
with socket.socket(socket.AF_UNIX) as peer:
    peer.connect("\0" + sys.argv[1][1:])
    peer.sendall(bytes.fromhex(sys.argv[2]))
    print(peer.recv(4096).decode("ascii", "ignore"))
END
}
says() { send "$2" | grep -aq "$1"; }
ok 'bytes of another protocol are refused' says 'does not speak' 474554202f20485454502f312e310d0a
ok 'so is a request that is too large' says 'over the limit' a1000064ffffffff
ok 'one that is unknown' says 'does not know request 65535' a100ffff00000000
ok 'one that is cut short inside' says 'submission' a1000064000000020940
ok 'and a submission with no job' says 'describes no job' a100006400000000

running=$(sleeper -w n1)
await_state "$running" RUNNING
echo 'KilWait=3' >>"$SPUR_CONF"
refused 'a wrong configuration is refused' 'did you mean KillWait' scontrol reconfigure
sed -i '$d; s/^PartitionName=main/& MaxTime=7/' "$SPUR_CONF"
kill -HUP "$(<"$cluster/controller.pid")"
eventually 'SIGHUP reads a good one' 7:00 sinfo -h -o %l
is 'and jobs run on' RUNNING state "$running"

array=$(submit -o /dev/null -a 1-700 --wrap true)
patience=300 ok 'an array runs to its end' await prints COMPLETED state "$array"
count() { "$@" | wc -l; }
is 'a listing from the store is whole' 702 count squeue -h -t all
is 'and can be narrowed to tasks' 301 count squeue -h -t all -j "${array}_[100-399],$running"

scancel "$running"
await queue_is_empty
stop_daemon controller
store=$cluster/state/spur.mdb
cp "$store" intact
truncate -s 20000 "$store"
cp "$store" damaged
refused 'a damaged store is refused' 'spur.mdb: it is damaged' spurctld
ok 'and left as it is' cmp damaged "$store"
cp intact "$store"
start_controller
is 'a copy put back has every job' 702 count squeue -h -t all
