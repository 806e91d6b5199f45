# Prometheus alert rules for Hindsight. Add this file to rule_files, and scrape /actuator/prometheus with a reader's key.
# Every instance tells the same status, so each rule takes the highest value among them.
groups:
  - name: hindsight
    rules:
      - alert: HindsightStatusUnknown
        expr: absent(hindsight_healthy)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No instance of Hindsight answers, or none can reach its database.

      - alert: HindsightFeedFailed
        expr: max by (dimension, feed) (hindsight_feed_state{state="failed"}) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The last load of feed {{ $labels.feed }} of {{ $labels.dimension }} failed.

      - alert: HindsightFeedStale
        expr: max by (dimension, feed) (hindsight_feed_state{state="stale"}) == 1
        labels: {severity: critical}
        annotations:
          summary: Feed {{ $labels.feed }} of {{ $labels.dimension }} is older than its staleAfter.

      - alert: HindsightTargetFailed
        expr: max by (dimension, target) (hindsight_target_state{state="failed"}) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The last run of target {{ $labels.target }} of {{ $labels.dimension }} failed.

      - alert: HindsightRetentionOverdue
        expr: max by (dimension) (hindsight_retention_overdue) == 1
        labels: {severity: critical}
        annotations:
          summary: The retention of {{ $labels.dimension }} fails or is on hold.

      - alert: HindsightRowsRejected
        expr: max by (dimension, feed) (hindsight_feed_rejected_rows) > 0
        labels: {severity: warning}
        annotations:
          summary: The last load of feed {{ $labels.feed }} of {{ $labels.dimension }} set {{ $value }} rows aside.

      - alert: HindsightDeletesHeld
        expr: max by (dimension, feed) (hindsight_feed_deletes_held) == 1
        labels: {severity: warning}
        annotations:
          summary: The last load of feed {{ $labels.feed }} of {{ $labels.dimension }} could delete nobody.

      - alert: HindsightTableSkipped
        expr: max by (table) (hindsight_table_skipped) == 1
        labels: {severity: warning}
        annotations:
          summary: No feed follows the change events of {{ $labels.table }}.
