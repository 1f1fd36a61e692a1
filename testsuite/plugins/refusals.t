# Plugins that must not be loaded, and one whose answers must not be believed.
# shellcheck source=testsuite/plugins/lib.bash
. "$SPUR_TEST_SOURCE/testsuite/plugins/lib.bash"

file=$plugins/select_rogue.so
write_config "PluginDir=$plugins" SelectType=select/rogue

# is_refused NAME STATE PATTERN
is_refused() {
	refused "the controller names $1" "$3" spurctld
	refused 'and so does spur plugins' "^select/rogue +$2 " spur plugins
}

is_refused 'a missing plugin' missing 'no plugin select/rogue in .*; it has select/cons_tres'
build_plugin rogue.c select_rogue.so -DABI=99
is_refused 'one of another ABI' refused 'select_rogue.so: it has plugin ABI 99'
build_plugin rogue.c select_rogue.so -DCHOOSE=NULL
is_refused 'one that lacks a function' refused 'select_rogue.so: its table of functions is incomplete'
cp "$SPUR_TEST_LIB/spur/select_linear.so" "$file"
is_refused 'one that has been renamed' refused 'calls itself select/linear'
build_plugin trace.c select_rogue.so
is_refused 'a library that is no plugin' refused 'select_rogue.so is not a Spur plugin'
echo rubbish >"$file"
is_refused 'a file that is no library' refused 'cannot load .*select_rogue.so'
build_plugin rogue.c libvanished.so
build_plugin rogue.c select_rogue.so -L"$plugins" -Wl,--no-as-needed -lvanished
is_refused 'the library that one lacks' refused 'cannot load .*select_rogue.so: libvanished.so'
build_plugin rogue.c select_rogue.so -include math.h -DSTART='cbrt(21952 + !state)'
refused 'one may use libm without linking it' 'did not start: No space' spurctld
build_plugin rogue.c select_rogue.so -DSTART=ENOSPC
refused 'one that does not start is named' 'select_rogue.so: it did not start: No space' spurctld

build_plugin rogue.c select_rogue.so
chmod o+w "$file"
is_refused 'one that anyone can write to' refused 'anyone can write to .*select_rogue.so'
chmod o-w "$file" && chmod o+w "$plugins"
is_refused 'or replace' refused 'anyone can replace .*select_rogue.so'
chmod o-w "$plugins"
if needs_root 'a group'; then
	chgrp 2001 "$file" && chmod g+w "$file"
	is_refused 'or that a group can' refused 'a group can write to .*select_rogue.so'
	chmod g-w "$file"
fi
is 'a sound one is chosen while no controller runs' chosen listed select/rogue

start_cluster "PluginDir=$plugins" SelectType=select/rogue
is 'and then loaded' loaded listed select/rogue
is 'the others are only found' found listed select/cons_tres
ok 'and all is well' spur plugins

echo JobSubmitPlugins=lua >>"$SPUR_CONF"
refused 'a new configuration is refused likewise' 'no plugin job_submit/lua' scontrol reconfigure
sed -i /=lua/d "$SPUR_CONF"

jobs=("$(sleeper -N1 -n3)" "$(sleeper -N1 -n3)" "$(sleeper -N2 -n2)")
eventually 'a rogue places jobs that fit' RUNNING state "$(IFS=, && echo "${jobs[*]}")"
is 'each on nodes of its own choice, once' 'n1 n2 n[1-2]' eval 'squeue -h -S i -o %N | xargs'
waits=$(sleeper)
eventually 'but gets nothing that is not free' 'PENDING Resources' field "$waits" '%T %r'
is 'so no node is overfull' 4/0/0/4,4/0/0/4 one_line sinfo -hN -o %C
scancel "${jobs[1]}"
eventually 'until it is' 'RUNNING n2' field "$waits" '%T %N'
end_jobs
refused 'a job for which it takes too little gets no place' 'not available' submit --nice --wrap true

build_plugin trace.c trace.so
printf '%s\n' 'optional absent.so' 'required trace.so' >"$cluster/plugstack.conf"
is 'SPANK plugins are listed' 'missing required' eval 'echo $(listed spank/absent.so) $(listed spank/trace.so)'
ok 'and one that is optional may be missing' spur plugins
rm "$cluster/plugstack.conf"
