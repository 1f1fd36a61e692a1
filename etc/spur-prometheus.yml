# A Prometheus configuration for Spur. List every controller among the targets.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [spur-alerts.yml]
scrape_configs:
  - { job_name: spur, metrics_path: /metrics/jobs, static_configs: &controllers [{ targets: ["127.0.0.1:6822"] }] }
  - { job_name: spur-nodes, metrics_path: /metrics/nodes, static_configs: *controllers }
  - { job_name: spur-partitions, metrics_path: /metrics/partitions, static_configs: *controllers }
  - { job_name: spur-scheduler, metrics_path: /metrics/scheduler, static_configs: *controllers }
  # With MetricsParameters=high_cardinality:
  # - { job_name: spur-owners, metrics_path: /metrics/jobs-users-accts, static_configs: *controllers }
