# Prometheus alert rules for Spur. They expect the job names of spur-prometheus.yml.
groups:
  - name: spur
    rules:
      - alert: SpurControllerDown
        expr: absent(up{job="spur"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Spur controller is serving
          description: Jobs run on, but none can be submitted or started. See the controller's log.
      - alert: SpurStateDiskAlmostFull
        expr: spur_state_disk_free_bytes / spur_state_disk_size_bytes < 0.05
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "The state disk of {{ $labels.instance }} has {{ $value | humanizePercentage }} free"
          description: Once StateSaveLocation is full, the controller refuses new jobs.
      - alert: SpurStateDiskFilling
        expr: predict_linear(spur_state_disk_free_bytes[1h], 6 * 3600) < 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "At this rate the state disk of {{ $labels.instance }} is full within six hours"
      - alert: SpurCommitsFailing
        expr: increase(spur_scheduler_commit_failures_total[10m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "The controller on {{ $labels.instance }} cannot write its store"
      - alert: SpurCommitsSlow
        expr: histogram_quantile(0.9, rate(spur_scheduler_commit_duration_seconds_bucket[10m])) > 0.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Each change waits {{ $value | humanizeDuration }} for the state disk"
      - alert: SpurNodesDown
        expr: spur_nodes_down + spur_nodes_error > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} nodes are down or failing: sinfo -R says why"
