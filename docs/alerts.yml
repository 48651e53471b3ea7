# Prometheus alert rules for boardd. monitoring.md says how to use them.
groups:
  - name: boardd
    rules:
      - alert: BoarddDown
        expr: up{job="boardd"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Prometheus cannot read the server's metrics. The server is down, or it refuses the token.

      - alert: BoarddTakesNoChanges
        expr: boardd_journal_healthy == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Nobody can move, because the journal takes no changes. The server's log says why.

      - alert: BoarddDiskNearlyFull
        expr: boardd_disk_free_bytes < 2^30
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The disk of the data folder has less than 1 GiB free.

      - alert: BoarddSlowSyncs
        expr: histogram_quantile(0.99, rate(boardd_journal_sync_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than one sync in a hundred takes over 250 ms. Every move waits for a sync.

      - alert: BoarddCallsFail
        expr: >
          sum by (job, instance) (rate(boardd_call_seconds_count{code=~"Unavailable|Internal|Unknown|DataLoss"}[5m]))
          / sum by (job, instance) (rate(boardd_call_seconds_count[5m])) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than one call in a hundred fails. Look for "call failed" in the server's log.

      - alert: BoarddGameSetAside
        expr: increase(boardd_set_aside_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A game kept failing, and was set aside. The server's log names it.
