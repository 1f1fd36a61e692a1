# Taking figures, and judging them.
# shellcheck disable=SC2154 # The harness of the tests comes first.

# build_drive PREFIX OUTPUT
build_drive() {
	cc -O2 -D_GNU_SOURCE -I"$1/include" -o "$2" "$SPUR_TEST_SOURCE/testsuite/bench/drive.c" \
		-L"$1/lib" -Wl,-rpath,"$1/lib" -lslurm || bail_out "drive.c does not build against $1"
}

# median TRIES COMMAND...: of the number that a command prints.
median() {
	local i numbers=()
	for ((i = 0; i < $1; i++)); do numbers+=("$("${@:2}")") || return; done
	printf '%s\n' "${numbers[@]}" | sort -n | sed -n "$(($1 / 2 + 1))p"
}

# show NAME UNIT A B: two figures and their ratio.
show() { awk '{ printf "# %-34s %12d %12d %s %9.2f\n", name, $1, $2, unit, $1 / $2 }' name="$1" unit="$2" <<<"$3 $4"; }

# within NAME UNIT FACTOR A B: passes if A is at most FACTOR times B.
within() {
	[[ $4 && $5 ]] || bail_out "$1: a figure is missing"
	show "$1" "$2" "$4" "$5"
	ok "$1: at most $3 times" awk "BEGIN { exit !($4 <= $3 * $5) }"
}

anonymous_kb() { awk '$1 == "RssAnon:" { print $2 }' "/proc/$1/status"; }
controller_kb() { anonymous_kb "$(<"$cluster/controller.pid")"; }

# A benchmark fails if any of its bounds did.
conclude() { ((failures == 0)) || exit 2; }
