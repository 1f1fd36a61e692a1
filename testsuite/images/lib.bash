# What the tests of containers share: folders of their own, and images made of busybox.
# shellcheck source=testsuite/steps/lib.bash
. "$SPUR_TEST_SOURCE/testsuite/steps/lib.bash"

for needed in skopeo umoci mksquashfs busybox; do
	command -v $needed >/dev/null || { skip containers "needs $needed" && exit; }
done
unshare --user --mount true 2>/dev/null || { skip containers 'needs user namespaces' && exit; }

export HOME=$scratch/user SPUR_IMAGE_DIR=$scratch/images SPUR_CONTAINER_DIR=$scratch/containers
mkdir -m 1777 "$SPUR_CONTAINER_DIR"
mkdir -p "$HOME/.config/containers"
unset "${!XDG_@}" no_proxy NO_PROXY LD_LIBRARY_PATH

# Whatever a name stands for, skopeo finds nothing but what the test has set up.
export DOCKER_HOST=unix://$scratch/docker.sock REGISTRY_AUTH_FILE=$scratch/auth.json
export CONTAINERS_STORAGE_CONF=$scratch/storage.conf
export {HTTP_PROXY,HTTPS_PROXY,http_proxy,https_proxy}=http://127.0.0.1:1
printf '%s\n' '[storage]' 'driver = "vfs"' \
	{graphroot,rootless_storage_path}" = \"$scratch/storage\"" "runroot = \"$scratch/storage.run\"" \
	>"$CONTAINERS_STORAGE_CONF"

# busybox_tree FOLDER VERSION: a root with busybox, whose /version says that.
busybox_tree() {
	local applet
	mkdir -p "$1"/{bin,etc,opt/tools,srv}
	cp "$(command -v busybox)" "$1/bin"
	for applet in $(busybox --list); do [[ -e $1/bin/$applet ]] || ln -s busybox "$1/bin/$applet"; done
	echo "$2" >"$1/version"
	printf '%s\n' '#!/bin/sh' 'echo a tool of the image' >"$1/opt/tools/tool"
	chmod 755 "$1/opt/tools/tool"
}

# layout_of FOLDER TAG: makes oci:$layout:TAG from a root.
layout=$scratch/layout
layout_of() {
	[[ -d $layout ]] || umoci init --layout "$layout"
	tar -C "$1" -cf "$scratch/layer.tar" . && umoci new --image "$layout:$2" &&
		umoci raw add-layer --image "$layout:$2" "$scratch/layer.tar" &&
		umoci config --image "$layout:$2" --config.workingdir /srv \
			--config.env={PATH=/opt/tools:/bin,LD_LIBRARY_PATH=/opt/lib} \
			--config.env=ODD=$'a,b=\t"c"\nd' \
			--config.env={A,B,C,D,E}=image
}

# import_busybox NAME: stores an image whose /version is its name.
import_busybox() {
	busybox_tree "$scratch/tree.$1" "$1" && layout_of "$scratch/tree.$1" "$1"
	spur image import -Q --name "$1" "oci:$layout:$1" >/dev/null || bail_out "cannot import $1"
}

# batch OPTION...: runs a job to its end, prints its output, and has its status.
batch() {
	local status=0
	sbatch -Q --wait -o "$PWD/batch.out" "$@" || status=$?
	cat batch.out && rm batch.out && return "$status"
}

# Prints each keeper and each squashfuse that has this test's spool, and any other leftover.
leftovers() {
	local pid
	for pid in $(pgrep -x 'spur-keeper|squashfuse|unsquashfs'); do
		is_gone "$pid" || ! grep -qzE "^SPUR_RUN=($(epochs))\." "/proc/$pid/environ" || echo "process $pid"
	done 2>/dev/null
	grep -F "$scratch" /proc/self/mounts
	losetup -a 2>/dev/null | grep -F "$scratch"
	find "$scratch" \( -name door -o -name '.*.work' -o -name '.*.lock' \) -print -prune 2>/dev/null
	return 0
}
epochs() {
	find "$scratch" -name runs -type f -exec od -An -tx8 -j48 -N8 {} \; | sed 's/^ *0*//' | paste -sd '|'
}
