rule_files: [../../etc/spur-alerts.yml]
tests:
  - name: the controller dies
    interval: 1m
    input_series:
      - { series: 'up{job="spur", instance="a"}', values: 1 1 1 0x10 }
      - { series: 'up{job="spur", instance="b"}', values: 0x13 }
    promql_expr_test:
      - { expr: 'count(ALERTS{alertstate="firing"})', eval_time: 2m, exp_samples: [] }
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 6m
        exp_samples: [{ labels: '{alertname="SpurControllerDown"}', value: 1 }]
  - name: the state disk fills over 100 minutes
    interval: 1m
    input_series:
      - { series: 'up{job="spur"}', values: 1x100 }
      - { series: spur_state_disk_size_bytes, values: 1000x100 }
      - { series: spur_state_disk_free_bytes, values: 500-5x100 }
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 60m
        exp_samples: [{ labels: '{alertname="SpurStateDiskFilling"}', value: 1 }]
      - expr: 'count(ALERTS{alertstate="firing", alertname="SpurStateDiskAlmostFull"})'
        eval_time: 99m
        exp_samples: [{ labels: '{}', value: 1 }]
