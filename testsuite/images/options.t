#!/bin/bash
# Each --container option and container.d, on a personal cluster.
# shellcheck disable=SC2016
# shellcheck source=testsuite/images/lib.bash
. "$SPUR_TEST_SOURCE/testsuite/images/lib.bash"

import_busybox one
import_busybox two
inside() { srun --container-image one "$@"; }
mkdir data && echo datum >data/file && echo mine >"$HOME/file"

is 'a script runs in an image' one batch --container-image one --wrap 'cat /version'
is 'and so does srun' one inside cat /version
is "and salloc's steps" one salloc -Q --container-image one srun cat /version
is 'an image is named by its path' two srun --container-image ../images/two.sqsh cat /version
is 'or as NAME.sqsh' two srun --container-image two.sqsh cat /version
printf '%s\n' '#!/bin/sh' '#SBATCH --container-image=two' 'cat /version; echo "$@"' >script
is 'or in a directive' $'two\na b' batch script a b
is 'the exit status comes out' 7 status_of inside sh -c 'exit 7'
is "the host's files are not there" no inside sh -c "test -e $PWD/data || test -e $HOME || echo no"
is 'the user is themselves' "$(id -u) $(id -g) $(id -un)" inside sh -c 'echo $(id -u) $(id -g) $(id -un)'
is 'no descriptor leaks in' 0,1,2,3 one_line inside ls /proc/self/fd
inside sh -c 'echo changed >/version; rm -r /opt; mkdir /opt'
is 'a change lasts only as long as its container' one inside cat /version

is '--container-mounts binds a folder' datum inside --container-mounts "$PWD/data:/new/place" cat /new/place/file
is 'and files, in lists and again' $'datum\nmine\ndatum' \
	inside --container-mounts "data/file:/a,$HOME/file:/b" --container-mounts "$PWD/data" cat /a /b "$PWD/data/file"
is 'which is written through' new eval 'inside --container-mounts data:/d sh -c "echo new >/d/new"; cat data/new'
refused 'unless it is :ro' 'Read-only' inside --container-mounts data:/d:ro touch /d/other
is '--container-mount-home' mine inside --container-mount-home cat "$HOME/file"
is '--container-workdir' /made/here inside --container-workdir /made/here pwd
is "without it, the job's folder if that is inside" "$PWD" inside --container-mounts "$PWD" pwd
is "and else the image's" /srv inside pwd
refused '--container-readonly' 'Read-only' inside --container-readonly touch /file
ok 'leaves /tmp and mounts writable' inside --container-readonly --container-mounts data:/d touch /tmp/a /d/a
is '--container-entrypoint runs first, in the same shell' $'first\nset' \
	batch --container-image one --container-entrypoint 'echo first; export X=set # why' --wrap 'echo $X'
is 'and its failure ends the job' 3 status_of inside --container-entrypoint 'sh -c "exit 3"' true
is '--container-remap-root' 0 inside --container-remap-root --container-mounts data:/d sh -c 'touch /d/root; id -u'
is 'is the user outside' "$(id -u)" stat -c %u data/root
refused 'and cannot make a read-only mount writable' 'Read-only' \
	inside --container-remap-root --container-mounts data:/d:ro sh -c 'mount -o remount,bind,rw /d; touch /d/other'

is "the image's PATH finds its programs" 'a tool of the image' inside tool
is "PATH and LD_LIBRARY_PATH are the image's and then the job's" "/opt/tools:/bin:$PATH /opt/lib:/mine" \
	env LD_LIBRARY_PATH=/mine srun --container-image one sh -c 'echo $PATH $LD_LIBRARY_PATH'
is '--container-env replaces them' '/bin a,b' inside --container-env PATH=/bin --container-env X=a,b sh -c 'echo $PATH $X'
is "--export=NONE leaves the image's" 'image /opt/lib' env A=job srun --export=NONE --container-image one sh -c 'echo $A $LD_LIBRARY_PATH'

site=$SPUR_HOME/container.d
mkdir -p "$site"/{hooks.d,environ.d,mounts.d}
echo 'echo D=early >>"$SPUR_HOOK_ENVIRON"; echo $SLURM_JOB_UID >"$ENROOT_ROOTFS/hooked"' >"$site/hooks.d/1.sh"
echo 'test -d /proc/$ENROOT_PID && for name in D E; do echo $name=hook; done >>"$ENROOT_ENVIRON"' >"$site/hooks.d/2.sh"
echo 'mount --bind '"$PWD"'/data "$ENROOT_ROOTFS/srv"' >"$site/hooks.d/3.sh"
echo 'exit 1' >"$site/hooks.d/4.off"
printf '%s\n' '# A comment' '' 'E=$site' >"$site/environ.d/1.env"
printf '%s\n' '# A comment' "$PWD/data /site" '/no/such/source /other' >"$site/mounts.d/1.fstab"
is 'the layers are image, job, option, hook and environ.d' 'image job option hook $site' \
	env {B,C,D,E}=job srun --container-image one --container-env={C,D,E}=option sh -c 'echo $A $B $C $D $E'
is 'a hook changes the root, and mounts' "$(id -u) datum" inside --container-readonly sh -c 'echo $(cat /hooked /srv/file)'
is 'mounts.d binds what exists' datum inside sh -c 'test ! -e /other && touch /site/file && cat /site/file'
echo 'echo no licence >&2; exit 3' >"$site/hooks.d/5.sh"
refused 'a hook that fails fails the job' 'hook .*/5.sh: .*no licence' batch --container-image one --wrap true
rm "$site/hooks.d/5.sh" && echo 'export A' >"$site/environ.d/2.env"
refused 'and so does a bad line' '2.env:1: "export A" is not NAME=VALUE' inside true
rm -r "$site"

inside --container-name kept sh -c 'echo note >/note; chmod 0 /note; cp /bin/busybox /s; chmod 4755 /s'
is 'a named container outlives its job' 'one' srun --container-name kept sh -c 'test -e /note && cat /version'
is 'whatever image a later job names' one srun --container-name kept --container-image unknown cat /version
is 'it is listed' kept eval 'spur image list --containers | awk "NR > 1 { print \$1 }"'
is 'it is exported as an image' "$SPUR_IMAGE_DIR/kept.sqsh" spur image export -Q kept
is 'with its changes and its environment' 'note image 755' \
	srun --container-image kept sh -c 'chmod 400 /note; echo $(cat /note) $A $(stat -c %a /s)'
is 'or to a file' "$PWD/copy.sqsh" spur image export -Q kept -o copy.sqsh
refused 'an unknown one is not' 'no container "other"' spur image export other
job=$(submit -o /dev/null --container-name kept --container-mounts "$PWD" --wrap 'touch began; sleep 600')
await test -e began
refused 'it is not removed while in use' 'a job is using' spur image remove --containers kept
scancel "$job" && await queue_is_empty
ok 'but then it is' spur image remove --containers kept
refused 'and a job cannot have it' 'no container "kept"' srun --container-name kept true

not_submitted() { refused "$1" "^sbatch: error: .*$2" sbatch "${@:3}" --wrap true; }
not_submitted 'an unknown image is refused at submission' 'no image "nothing"' --container-image nothing
not_submitted 'and a file that is no image' 'not a squashfs' --container-image ./script
not_submitted 'and a missing source' 'cannot mount /no/such' --container-image one --container-mounts /no/such:/a
not_submitted 'and a relative target' 'must be absolute' --container-image one --container-mounts /tmp:a
not_submitted 'and a bad mode' 'only :ro or :rw' --container-image one --container-mounts /tmp:/a:rx
not_submitted 'and a variable with no value' 'NAME=VALUE' --container-image one --container-env A
not_submitted 'and a name that is a path' 'cannot name a container' --container-image one --container-name ../a
not_submitted 'and an option with no image' 'need --container-image' --container-readonly
refused 'and a missing program' 'install the package squashfs-tools' \
	env PATH=/nowhere "$(command -v sbatch)" --container-image one --wrap true
refused 'and disabled user namespaces' 'need user namespaces, which are disabled' \
	unshare --map-root-user sh -c 'echo 0 >/proc/sys/user/max_user_namespaces; sbatch --container-image one --wrap true'
refused 'a program that the image lacks is named' 'execve\(\): python3: No such file' inside python3
printf '%s\n' '#!/bin/bash' true >script
refused 'and so is an interpreter' 'bad interpreter\(/bin/bash\)' batch --container-image one script

# Images that no import made.
busybox_tree odd odd && mkdir outside
ln -s "$PWD/outside" odd/out && ln -s ../../../../../.. odd/up && ln -s "$PWD/outside/passwd" odd/etc/passwd
ln -s /run/resolver odd/etc/resolv.conf && mkdir -p "odd$PWD/outside"
mksquashfs odd odd.sqsh -quiet -no-progress -p 'device c 666 0 0 1 5' -p 'bin/busybox m 4755 12 12'
is "an image's link leads a mount no further than its root" datum \
	srun --container-image odd.sqsh --container-mounts data:/out/a,data:/up/b cat "$PWD/outside/a/file"
is 'so nothing is made outside' '' ls -A outside
refused 'nor may it lead to the root itself' "leads to the container's root" \
	srun --container-image odd.sqsh --container-mounts data:/up true
refused "an image's device is none" '/device' srun --container-image odd.sqsh head -c1 /device
is 'nor does setuid work' "$(id -u) 1" srun --container-image odd.sqsh sh -c 'echo $(id -u) $(grep -c "NoNewPrivs:.1" /proc/self/status)'
head -c 5000 odd.sqsh >cut.sqsh
refused 'a damaged image fails its job' 'container: .*squashfu?se? failed' srun --container-image cut.sqsh true
eventually 'nothing is left' '' leftovers
