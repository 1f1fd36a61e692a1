# The pages, the alert rules and the dashboard, as Prometheus itself reads them.
. "$SPUR_TEST_SOURCE/testsuite/web/lib.bash"
needs_program 'Prometheus' promtool && needs_program 'Prometheus' prometheus || exit 0

etc=$SPUR_TEST_SOURCE/etc prometheus_addr=127.0.0.1:$((first_port + 2))
odd=$'say "hi"\\\nbye'
start_cluster "MetricsAddr=$metrics_addr" MetricsParameters=high_cardinality
await_state "$(sleeper -A "$odd")" RUNNING
sleeper -H -a 1-7 -A $'bad\xff\xed\xa0\x80\e' >/dev/null

lint() { scrape "$1" >page && promtool check metrics <page; }
for page in jobs nodes partitions scheduler jobs-users-accts; do
	ok "promtool passes /metrics/$page" lint "/$page"
done
ok 'and the rules' promtool check rules --lint-fatal "$etc/spur-alerts.yml"
ok 'which fire when they should' promtool test rules "$SPUR_TEST_SOURCE/testsuite/web/alerts_test.yml"

cp "$etc/spur-alerts.yml" .
sed -e "s/127.0.0.1:6822/$metrics_addr/" -e 's/15s/1s/' -e 's/^  # -/  -/' "$etc/spur-prometheus.yml" >prometheus.yml
prometheus --config.file=prometheus.yml --storage.tsdb.path=data --web.listen-address="$prometheus_addr" 2>"$cluster/prometheus.log" &
prometheus=$!
stop_helpers() { kill "$prometheus" && wait "$prometheus"; }

# ask QUERY FILTER: of the list of series.
ask() { http --fail "$prometheus_addr/api/v1/query" --data-urlencode "query=$1" | jq -er ".data.result | $2"; }
value() { ask "$1" '.[0].value[1]'; }
patience=90 eventually 'Prometheus scrapes every page' 5 value 'sum(up)'
is 'and has the queue' 7 value spur_jobs_pending
is 'quotes and line ends reach it in a label' "$odd" ask 'spur_account_jobs_running > 0' '.[0].metric.account'
is 'and what is not text is spelt out' 'bad\xff\xed\xa0\x80\x1b' ask 'spur_account_jobs_pending > 0' '.[0].metric.account'

every_panel_has_data() {
	local query
	while read -r query; do
		ask "${query//\$__rate_interval/1m}" 'length > 0' || ! echo "$query" || return
	done < <(jq -r '.panels[].targets[].expr' "$etc/spur-dashboard.json")
}
ok 'each query of the dashboard has an answer' await every_panel_has_data
all_exist() { for name; do value "$name" || return; done; }
mapfile -t names < <(grep -o 'spur_[a-z_]*' "$etc/spur-alerts.yml" | sort -u)
ok 'each metric that a rule reads exists' all_exist "${names[@]}"

end_jobs && stop_daemon controller
eventually 'a dead controller raises its alert' 1 value 'count(ALERTS{alertname="SpurControllerDown"})'
