# The forms that job scripts take: what is read, what is refused, and what earns a hint.
# shellcheck shell=bash disable=SC2016
. "$SPUR_TEST_SOURCE/testsuite/cli/lib.bash"

start_cluster

write() { printf '%s\n' '#!/bin/sh' "$@" >job.sh; }
# asks FORMAT OPTION...: what squeue makes of job.sh.
asks() {
	local job
	job=$(submit --hold "${@:2}" job.sh) && field "$job" "$1"
}
gives() { write "${@:4}" && is "$1" "$3" asks "$2"; }
rejects() { write "${@:3}" && refused "$1" "$2" sbatch --hold job.sh; }
says_on_terminal() { script -qec 'sbatch --hold job.sh' /dev/null </dev/null | grep -E -- "$1"; }
hints() { write "${@:3}" && ok "$1" says_on_terminal "hint: $2"; }

gives 'every spelling of an option' '%j %l %C %P' 'a b 5:00 2 main' \
	'#SBATCH --job "a b" -t5' '' '#SBATCH--tasks 2 # two' '#SBATCH --part=main'
gives 'a range of nodes waits at its low end' %D 1 '#SBATCH -N 1-2'
write '#SBATCH -J script -t 1 --comment=script'
is 'a flag beats a variable, which beats a line' 'flag 2:00 script' \
	eval 'SBATCH_JOB_NAME=variable SBATCH_TIMELIMIT=2 asks "%j %l %k" -J flag'
write '#SBATCH -n 3'
is 'a variable switches a flag on' 1 eval 'SBATCH_OVERCOMMIT=yes asks %C'
is 'unless it is 0' 3 eval 'SBATCH_OVERCOMMIT=0 asks %C'
write '#SBATCH -J one' 'set -e' '#SBATCH -J two' ' #SBATCH $x'
is 'without a terminal there are no hints' one eval 'asks %j 2>&1'

hints 'an indented directive' 'job.sh:2: .*blanks' ' #SBATCH -t 5'
hints 'a lower-case marker' 'job.sh:2: .*exactly' '#sbatch -t 5'
hints 'a misspelt marker' 'job.sh:3: .*exactly' '' '#SBTACH -t 5'
hints 'a directive after a command' 'job.sh:3: .*first command' 'set -e' '#SBATCH -t 5'
hints 'a directive behind !' 'job.sh:2: .*is a command' '!#SBATCH -t 5'
hints 'a backslash at the end' 'job.sh:2: .*continue' "#SBATCH -t 5 \\" '-N 2'
hints 'a short option with =' 'job.sh:2: .*part of the value' '#SBATCH -o=x.out'
hints 'a variable' 'job.sh:2: .*expands no' '#SBATCH -J $USER'
hints 'a tilde' 'job.sh:2: .*~' '#SBATCH --output=~/x'
hints 'curly quotes' 'job.sh:2: curly' $'#SBATCH -J \xe2\x80\x9cx\xe2\x80\x9d'
hints 'a value with a blank' 'job.sh:2: .*quote' '#SBATCH --job-name=my job'
hints 'an unknown option' 'job.sh:3:' '#SBATCH -t 5' '#SBATCH --nonsense'
hints 'an underscore' 'did you mean --job-name' '#SBATCH --job_name=x'
hints 'a former name' 'did you mean --chdir' '#SBATCH --workdir=/'
hints 'one hyphen' 'did you mean --mem,' '#SBATCH -mem=4G'
write '##SBATCH -t 5' '# SBATCH -t 5' '#$ -N x' '# sbatch this file' '#batch job'
ok 'ordinary comments earn none' eval '! says_on_terminal hint'

rejects 'a bad value names its line' 'job.sh:3:' '#SBATCH -N 1' '#SBATCH -t=5' '#SBATCH -n 1'
rejects 'an en dash is named' 'job.sh:2: an en dash' $'#SBATCH \xe2\x80\x93t 5'
rejects 'an unmatched quote' 'line 2: Unmatched' "#SBATCH -J it's"
rejects 'a heterogeneous job' 'heterogeneous' '#SBATCH -n 1' '#SBATCH hetjob'
rejects 'what Spur lacks' '--reboot is not supported' '#SBATCH --reboot'
rejects 'a DOS line break' 'DOS line breaks' $'true\r'
printf '\xef\xbb\xbf#!/bin/sh\n' >job.sh
refused 'a byte order mark is named' 'byte order mark' sbatch job.sh
printf '#!/bin/sh\r#SBATCH -t 5\r' >job.sh
refused 'carriage returns alone' 'job.sh:1: .*carriage return' sbatch job.sh
printf '#!/bin/sh\n\0' >job.sh
refused 'a NUL' 'NULL character' sbatch job.sh
refused 'an empty script' 'is empty' sbatch /dev/null
truncate -s 1G job.sh
refused 'a huge script' 'over the limit of 16 MiB' sbatch job.sh
refused 'an endless one' 'over the limit of 16 MiB' sbatch /dev/zero

gives 'PBS names and limits' '%j %P %l %D %C %m' 'pbs main 1:30:00 2 4 1G' \
	'#PBS -Npbs -q main -V -j oe' '#PBS -l walltime=1:30:00,nodes=2:ppn=2,mem=1gb'
gives 'PBS chunks' '%D %C %c %l' '2 8 4 10:00' '#PBS -l select=2:ncpus=4:mpiprocs=2 -l walltime=600'
gives 'PBS counts after a command, and beats #SBATCH' %j late '#SBATCH -J early' true '#PBS -N late'
is '--ignore-pbs skips it' early asks %j --ignore-pbs
gives 'LSF' '%j %K %l %C' 'lsf 1-4%2 1:30:00 2' '#BSUB -J "lsf[1-4]%2"' '#BSUB -W 1:30 -n 2'
rejects 'an unknown PBS resource' 'vmem is not supported' '#PBS -l vmem=1gb'
rejects 'and its line' 'job.sh:3: .*--ignore-pbs' '#PBS -N x' '#PBS -I'
rejects 'a PBS size without a unit' 'a unit' '#PBS -l mem=1000'

printf '#! /usr/bin/env bash\necho "${BASH##*/}"' >job.sh
is 'a blank after #!, and no last newline' bash eval 'sbatch -QW -o new/folder/out job.sh && cat new/folder/out'
printf '#!/no/such/shell\n' >job.sh
is 'a missing interpreter fails with 2' 2 eval 'sbatch -QW -o out job.sh; echo $?'
ok 'and the log says why' grep /no/such/shell out
