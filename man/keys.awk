# Completes slurm.conf(5) from the tables of keys, so that its lists cannot drift from them.
#
#   awk -f keys.awk libspur/config/*.c slurm.conf.5.in
#
# The line `.\" KEYS table [title]` becomes a list of the table's keys that have no effect.

BEGIN {
	class["REFUSED"] = "Refused"
	class["UNUSED"] = class["TUNING"] = "Not used"
	class["OBSOLETE"] = "Obsolete"
	split("Refused,Not used,Obsolete", order, ",")
}

FILENAME ~ /\.c$/ {
	split($0, words, /[][ \t("]+/)
	if ($0 ~ /const struct key [a-z_]+\[\] = \{/)
		tables[table = words[1] == "static" ? words[5] : words[4]]
	else if ($0 ~ /^\t[A-Z]+\("/ && words[2] in class)
		names[table, class[words[2]]] = names[table, class[words[2]]] ",\n" words[3]
	next
}

$1 == ".\\\"" && $2 == "KEYS" {
	if (!($3 in tables)) {
		print FILENAME ":" FNR ": there is no table " $3 >"/dev/stderr"
		exit 1
	}
	for (i = 1; i in order; i++)
		if (($3, order[i]) in names)
			printf ".TP\n%s%s\n%s.\n", $4 ? "\\fB" $4 "\\fP: " : "",
			       $4 ? tolower(order[i]) : order[i], substr(names[$3, order[i]], 3)
	next
}

{ print }
