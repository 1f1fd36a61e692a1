# shellcheck shell=bash
# Bash completion for spur and for each Slurm command name.
#
# A command's --help is printed from its table of options, so this file reads that and lists no
# option itself. It needs only bash, and not the bash-completion package.

# The functions share _spur's variables:
#   command  the program, and its verb if it has one
#   words    the whole words after that
#   word     the word being completed
#   help     the command's --help

# _spur_offer [LEAD]: offers each line of input that, after LEAD, begins with the word.
# The lines come from the cluster, so they are quoted, and never given to compgen to expand.
_spur_offer() {
	# Bash replaces only what follows the last = or :.
	local lead=${1-} kept=${word%"${word##*[=:]}"} line
	while IFS= read -r line; do
		[[ $line && $lead$line == "$word"* ]] || continue
		printf -v line %q "$line"
		line=$lead$line
		COMPREPLY+=("${line#"$kept"}")
	done
	[[ ${#COMPREPLY[@]} != 1 || ${COMPREPLY[0]} != *= ]] || compopt -o nospace 2>/dev/null
	return 0
}

# _spur_ask VERB ARG...: runs the spur that lies beside the command.
_spur_ask() { "${command[0]%"${command[0]##*/}"}spur" "$@" 2>/dev/null; }

# _spur_names KIND: the things that an option, an entity or a key of that name can stand for.
_spur_names() {
	case ${1,,} in
	job | jobs | jobid) _spur_ask queue --me -h -o %F | sort -un ;;
	node | nodes | nodelist | nodename | exclude) _spur_ask nodes -h -N -o %N | sort -u ;;
	part*) _spur_ask nodes -h -o %R | sort -u ;;
	res | reservation*) _spur_ask show -o res | sed -n 's/^ReservationName=\([^ ]*\).*/\1/p' ;;
	user | users | uid | userid) compgen -u ;;
	signal) compgen -A signal | sed -n 's/^SIG\([A-Z0-9]*\)$/\1/p' ;;
	esac
}

# _spur_offer_names KIND [LEAD]: a value may be a list, of which the last item is completed.
_spur_offer_names() {
	local lead=${2-}
	[[ ${word#"$lead"} != *,* ]] || lead=${word%,*},
	_spur_offer "$lead" < <(_spur_names "$1")
}

# Each option as "LETTER NAME VALUE", with - for what it lacks. A value in [ ] is optional.
_spur_options() {
	sed -nE 's/^  (-(.), |    )--([[:alnum:]-]+)(=([^ ]+)|(\[=[^ ]+))?( .*)?$/\2 \3 \5\6/p' <<<"$help" |
		sed 's/^ /- /; s/ $/ -/'
}

# _spur_value_kind OPTION: prints what its value is, and fails unless it needs one.
_spur_value_kind() {
	local letter name value
	while read -r letter name value; do
		[[ ($1 == "-$letter" || $1 == "--$name") && $value != [-[]* ]] || continue
		# --nodes is a count to some commands, and a list to others.
		[[ $name == nodes && $value != NODES ]] || echo "$name"
		return 0
	done < <(_spur_options)
	return 1
}

# _spur_section TITLE: the first word of each line under that title in the help.
_spur_section() { sed -n "/^$1:\$/,/^\$/s/^  \([^ ]*\).*/\1/p" <<<"$help"; }

# _spur_edit ENTITY...: the Key=Value words of scontrol's create, update and delete.
_spur_edit() {
	if [[ $word == *=* ]]; then
		_spur_offer_names "${word%%=*}" "${word%%=*}="
	elif (($#)); then
		_spur_offer < <(_spur_ask control help "${1%%=*}")
	else
		_spur_offer < <(printf '%s=\n' JobId NodeName PartitionName ReservationName)
	fi
}

# _spur_control OPERAND...
_spur_control() {
	case $#:${1-} in
	0:) _spur_offer < <(_spur_section Commands) ;;
	1:show) _spur_offer < <(_spur_section Entities) ;;
	2:show) _spur_offer_names "$2" ;;
	1:write) _spur_offer <<<batch_script ;;
	2:write) _spur_offer_names job ;;
	*:create | *:update | *:delete) _spur_edit "${@:2}" ;;
	*) [[ $help != *$'\n'"  $1 JOB"* ]] || _spur_offer_names job ;;
	esac
}

_spur_operand() {
	local operands=() i
	for ((i = 0; i < ${#words[@]}; i++)); do
		if [[ ${words[i]} != -* ]]; then
			operands+=("${words[i]}")
		elif _spur_value_kind "${words[i]}" >/dev/null; then
			((++i))
		fi
	done
	case $help in
	*$'\nCommands:\n'*$'\nEntities:\n'*) _spur_control "${operands[@]}" ;;
	*$'\nEntities:\n'*) _spur_control show "${operands[@]}" ;;
	*'] [JOB...]'$'\n'*) _spur_offer_names job ;;
	esac
}

# _spur_verbs FIELD: the verbs (1), or the Slurm names (2), of `spur --help`.
_spur_verbs() {
	_spur_ask --help | sed -nE "s/^  ([a-z]+) +((s[a-z]+)  )?.*/\\$(($1 == 1 ? 1 : 3))/p"
}

_spur() {
	local line=${COMP_LINE:0:COMP_POINT} command words word='' help kind
	COMPREPLY=()
	read -ra words <<<"$line"
	[[ $line == *[[:space:]] ]] || { word=${words[-1]} && unset 'words[-1]'; }
	command=("${words[0]/#\~/$HOME}") words=("${words[@]:1}")

	if [[ ${command[0]##*/} == spur ]]; then
		if [[ ${words[*]} == '' || ${words[*]} == help ]]; then
			_spur_offer < <(_spur_verbs 1)
			return
		fi
		command+=("${words[0]}") words=("${words[@]:1}")
	fi

	help=$("${command[@]}" --help 2>/dev/null)
	if [[ $word == --*=* ]]; then
		kind=$(_spur_value_kind "${word%%=*}") && _spur_offer_names "$kind" "${word%%=*}="
	elif [[ $word == -* ]]; then
		_spur_offer < <(_spur_options | sed -E 's/^. /--/; s/ [-[].*//; s/ .*/=/')
	elif ((${#words[@]})) && kind=$(_spur_value_kind "${words[-1]}"); then
		_spur_offer_names "$kind"
	else
		_spur_operand
	fi
}

_spur_register() {
	local command=(spur) names
	mapfile -t names < <(_spur_verbs 2 | grep .)
	complete -o default -F _spur spur spur-top spurctld spurd spurrestd slurmctld slurmd "${names[@]}"
}
_spur_register
