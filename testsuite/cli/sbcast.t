# sbcast. The nodes here share one file system.
# shellcheck source=testsuite/steps/lib.bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

start_cluster
job=$(hold -N2)
head -c 1000000 /dev/urandom >source
chmod 770 source && touch -d 2020-01-02 source

ok 'a file is copied' sbcast -j "$job" -w n2 source copy
ok 'whole' cmp source copy
is 'less what others could write' 750 stat -c %a copy
refused 'a file that exists is kept' 'REQUEST_FILE_BCAST\(n1\): File exists' sbcast -j "$job" /dev/null copy
ok '--force replaces it, on every node' sbcast -j "$job" -fp source copy
is '--preserve keeps the mode and the time' '770 2020-01-02' bash -c 'stat -c "%a %y" copy | cut -c1-14'
mkdir folder
ok 'a folder may be named' env SLURM_JOB_ID="$job" sbcast -f source folder/
is 'and nothing else is left in it' source ls -A folder

refused 'a missing folder is named' 'No such file' sbcast -j "$job" source absent/copy
refused 'so is a source that cannot be read' 'Is a directory' sbcast -j "$job" folder other
ok 'which leaves nothing' await prints '' find . -name '.sbcast*' -o -name other
refused 'and a node outside the job' 'among its nodes' sbcast -j "$job" -w n9 source other
refused 'a job is needed' 'Need a job id' sbcast source other
refused 'and must exist' 'lookup error: Invalid job id' sbcast -j 99 source other

if needs_root 'other users'; then
	refused 'another user may not copy' 'permission denied' as 2002 sbcast -j "$job" /dev/null other
	job=$(as 2001 salloc --no-shell 2>&1 | sed -n 's/.*allocation //p')
	sbcast -j "$job" source theirs
	is 'a copy is written as the owner' 2001 stat -c %u theirs
	refused 'and only where the owner may' 'Permission denied' sbcast -j "$job" source folder/theirs
fi
