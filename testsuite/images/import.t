#!/bin/bash
# spur image, against a registry on loopback that wants a password.
# shellcheck disable=SC2016
# shellcheck source=testsuite/images/lib.bash
. "$SPUR_TEST_SOURCE/testsuite/images/lib.bash"
command -v docker-registry >/dev/null || { skip imports 'needs docker-registry' && exit; }

helpers=()
stop_helpers() { kill "${helpers[@]}"; }
claim_ports
registry=127.0.0.1:$((first_port + 9))
python3 -W ignore -c 'import ctypes as c; f = c.CDLL("libcrypt.so.1").crypt; f.restype = c.c_char_p
print("me:" + f(b"secret", b"$2b$04$" + b"a" * 21 + b"e").decode())' >passwords
cat >registry.yml <<END
version: 0.1
storage: {filesystem: {rootdirectory: $scratch/registry}}
http: {addr: "$registry"}
auth: {htpasswd: {realm: test, path: $PWD/passwords}}
END
env -u REGISTRY_AUTH_FILE docker-registry serve registry.yml >requests 2>/dev/null &
helpers+=($!)
cat >"$HOME/.config/containers/registries.conf" <<END
[[registry]]
location = "$registry"
insecure = true
[[registry]]
prefix = "docker.io"
location = "$registry"
insecure = true
END
log_in() { skopeo login --tls-verify=false -u me -p secret "$registry"; }
await log_in || bail_out 'the registry did not start'

push() { skopeo copy -q "oci:$layout:$1" "docker://$registry/$2"; }
version_of() { unsquashfs -cat "$1" version; }
imported() { version_of "$(spur image import -Q "$@")"; }
blobs_fetched() { grep -c 'GET /v2/.*/blobs/' requests; }
names() { spur image list | awk 'NR > 1 { print $1 }' | paste -sd ,; }
for version in one two; do busybox_tree $version $version && layout_of $version $version; done
push one team/app:v1
app=$SPUR_IMAGE_DIR/$registry+team+app:v1.sqsh

is 'an image is imported from a registry' "$app" eval 'spur image import $registry/team/app:v1 2>progress'
ok 'with progress' grep -qzP '(?s)Fetching.*Copying blob.*Unpacking.*Packing' progress
ok 'into a zstd squashfs' eval 'unsquashfs -s "$app" | grep -x "Compression zstd"'
is 'it is listed' "$registry/team/app:v1" names
is 'a job names it as it was imported, and has its environment' $'one\na,b=\t"c"\nd' \
	srun --container-image "$registry/team/app:v1" sh -c 'cat /version; echo "$ODD"'
before="$(blobs_fetched) $(stat -c %i "$app")"
ok 'an unchanged image is up to date' eval 'spur image import docker://$registry/team/app:v1 2>&1 | grep "up to date"'
is 'and is not fetched again' "$before" eval 'echo $(blobs_fetched) $(stat -c %i "$app")'
push two team/app:v1
is 'a changed one is' two imported "$registry/team/app:v1"

skopeo logout "$registry" >/dev/null
refused "skopeo's login is honoured" 'authentication required' spur image import "$registry/team/app:v1"
log_in >/dev/null
push one library/ubuntu:22.04
is 'and so is registries.conf' one imported ubuntu:22.04
refused 'an unknown image is named' 'cannot import .*/nothing: .*manifest unknown' \
	spur image import "$registry/nothing"

skopeo copy -q "oci:$layout:one" docker-archive:saved.tar:myapp:latest
skopeo copy -q "oci:$layout:two" oci-archive:oci.tar
is 'a Docker archive is imported' one imported docker-archive:saved.tar
is 'and an OCI archive' two imported oci-archive:oci.tar
is 'and either by its path alone' 'one two' eval 'echo $(imported -n a saved.tar) $(imported -n b ./oci.tar)'
refused 'but no other file' 'neither a Docker nor an OCI archive' spur image import ./progress
python3 "$SPUR_TEST_SOURCE/testsuite/images/dockerd.py" "$scratch/docker.sock" saved.tar &
helpers+=($!)
await test -S "$scratch/docker.sock"
is "dockerd:// asks Docker's daemon" one imported dockerd://myapp
if needs_root "podman:// reads Podman's storage"; then
	skopeo copy -q "oci:$layout:two" containers-storage:localhost/myapp:latest
	is "podman:// reads Podman's storage" two imported podman://myapp:latest
fi
ok 'images are removed' spur image remove a b oci saved myapp:latest ubuntu:22.04
is 'and then not listed' "$registry/team/app:v1" names
refused 'an unknown one is not' 'there is no image "a"' spur image remove a
refused 'nor is a file outside' 'is a path' spur image remove ../work/progress
refused 'a name cannot be a path' 'cannot name an image' spur image import -n 'a b' saved.tar

# Each import here would replace "two" with "one". A packer that waits stands in for a large image.
push one team/app:v1
mkdir slow broken
program slow/mksquashfs "echo \$\$ >>$PWD/packer.pids" "until [[ -e $PWD/packer.go ]]; do sleep 0.05; done" \
	"exec $(command -v mksquashfs) \"\$@\""
program broken/mksquashfs 'echo half >"$2"' 'echo No space left on device >&2' 'exit 1'
refused 'an import that fails says why' 'mksquashfs failed: No space' \
	env PATH="$PWD/broken:$PATH" spur image import "$registry/team/app:v1"
is 'and leaves the old image alone' "${app##*/} two" eval 'echo $(ls -A "$SPUR_IMAGE_DIR") $(version_of "$app")'
for signal in TERM KILL; do
	rm -f packer.pids
	PATH=$PWD/slow:$PATH spur image import -Q "$registry/team/app:v1" 2>/dev/null &
	importer=$!
	await_tasks packer
	{ kill -s $signal $importer && reap $importer; } 2>/dev/null
	ok "SIG$signal ends an import's programs" await all_gone packer
	is 'and keeps the old image' "$registry/team/app:v1 two" eval 'echo $(names) $(version_of "$app")'
	[[ $signal == KILL ]] || is 'with nothing else' "${app##*/}" ls -A "$SPUR_IMAGE_DIR"
done
await flock -n "$SPUR_IMAGE_DIR/.${app##*/}.lock" true
spur image import -Q saved.tar >/dev/null && spur image remove saved
is 'any later import clears up after that' "${app##*/}" ls -A "$SPUR_IMAGE_DIR"
rm packer.pids
importers=()
for _ in 1 2 3; do
	PATH=$PWD/slow:$PATH spur image import -Q "$registry/team/app:v1" >/dev/null &
	importers+=($!)
done
await_tasks packer
touch packer.go
statuses=
for importer in "${importers[@]}"; do reap "$importer" && statuses+=$reaped; done
is 'three imports at once all succeed, and one does the work' '000 1 one' \
	echo "$statuses" "$(line_count packer.pids)" "$(version_of "$app")"

mkdir few
for tool in skopeo umoci unsquashfs; do ln -s "$(command -v $tool)" few; done
refused 'a missing program has its package named' 'mksquashfs is missing: install the package squashfs-tools' \
	env PATH="$PWD/few" "$(command -v spur)" image import saved.tar

# A layer with what no job may get, and with links to a folder outside.
mkdir outside
python3 - "$PWD/outside" <<'END'
import sys, tarfile as t
with t.open("odd.tar", "w") as archive:
    for name, kind, mode, link in [
        ("suid", t.REGTYPE, 0o6755, ""), ("closed", t.REGTYPE, 0, ""), ("device", t.CHRTYPE, 0o666, ""),
        ("out", t.SYMTYPE, 0o777, sys.argv[1]), ("out/through", t.REGTYPE, 0o644, ""),
        (".spur-image", t.SYMTYPE, 0o777, sys.argv[1] + "/label"),
    ]:
        entry = t.TarInfo(name)
        entry.type, entry.mode, entry.linkname, entry.devmajor, entry.devminor = kind, mode, link, 1, 3
        archive.addfile(entry)
END
umoci raw add-layer --image "$layout:one" --tag odd odd.tar
ok 'an image with odd files is imported' spur image import -n odd "oci:$layout:odd"
is 'without its setuid bits and devices' '' eval 'unsquashfs -lls "$SPUR_IMAGE_DIR/odd.sqsh" | awk "\$1 ~ /^[bc]|[sS]/"'
is 'and no link led outside' '' ls -A outside

# The machine's folder is in a namespace of the test's own.
in_order() {
	unshare --map-root-user --mount bash -ec 'mount -t tmpfs none /var/spool
		put() { spur image import -Q -n same "$1" 2>/dev/null; }
		first() { spur image list | awk "\$1 == \"same\" { print \$NF; exit }"; }
		(unset SPUR_IMAGE_DIR; put saved.tar; mkdir -p /var/spool/spur/images; put saved.tar)
		put saved.tar
		for _ in 1 2 3; do first; spur image remove same; done'
}
places=("$SPUR_IMAGE_DIR" /var/spool/spur/images "$HOME/.spur/images")
is 'the three folders are written and searched in order' \
	"$(printf '%s/same.sqsh\n' "${places[2]}" "${places[1]}" "${places[0]}" "${places[@]}")" in_order
