# Each alert must fire for a sick server, and none for a well one. Run it with "promtool test rules".
rule_files: [../../docs/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="boardd", instance="well"}', values: 1+0x20 }
      - { series: 'up{job="boardd", instance="sick"}', values: 0+0x20 }
      - { series: 'boardd_journal_healthy{instance="well"}', values: 1+0x20 }
      - { series: 'boardd_journal_healthy{instance="sick"}', values: 0+0x20 }
      - { series: 'boardd_disk_free_bytes{instance="well"}', values: 2000000000+0x20 }
      - { series: 'boardd_disk_free_bytes{instance="sick"}', values: 1000000000+0x20 }
      - { series: 'boardd_journal_sync_seconds_bucket{instance="well", le="0.2048"}', values: 0+1000x20 }
      - { series: 'boardd_journal_sync_seconds_bucket{instance="well", le="0.4096"}', values: 0+1001x20 }
      - { series: 'boardd_journal_sync_seconds_bucket{instance="well", le="+Inf"}', values: 0+1001x20 }
      - { series: 'boardd_journal_sync_seconds_bucket{instance="sick", le="0.2048"}', values: 0+1000x20 }
      - { series: 'boardd_journal_sync_seconds_bucket{instance="sick", le="0.4096"}', values: 0+1050x20 }
      - { series: 'boardd_journal_sync_seconds_bucket{instance="sick", le="+Inf"}', values: 0+1050x20 }
      - { series: 'boardd_call_seconds_count{instance="well", code="OK"}', values: 0+1000x20 }
      - { series: 'boardd_call_seconds_count{instance="well", code="FailedPrecondition"}', values: 0+1000x20 }
      - { series: 'boardd_call_seconds_count{instance="well", code="Unavailable"}', values: 0+1x20 }
      - { series: 'boardd_call_seconds_count{instance="sick", code="OK"}', values: 0+1000x20 }
      - { series: 'boardd_call_seconds_count{instance="sick", code="Unavailable"}', values: 0+50x20 }
      - { series: 'boardd_set_aside_total{instance="well"}', values: 3+0x20 }
      - { series: 'boardd_set_aside_total{instance="sick"}', values: 0+0x14 1+0x5 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="BoarddDown", instance="sick"}', value: 1 }
          - { labels: '{alertname="BoarddTakesNoChanges", instance="sick"}', value: 1 }
          - { labels: '{alertname="BoarddDiskNearlyFull", instance="sick"}', value: 1 }
          - { labels: '{alertname="BoarddSlowSyncs", instance="sick"}', value: 1 }
          - { labels: '{alertname="BoarddCallsFail", instance="sick"}', value: 1 }
          - { labels: '{alertname="BoarddGameSetAside", instance="sick"}', value: 1 }
