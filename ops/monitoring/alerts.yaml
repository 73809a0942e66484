# Prometheus rules for workers scraped as job="readlevel". docs/runbook.md has an entry for
# each. On Kubernetes, namespace and service tell one release from another.
groups:
  - name: readlevel
    rules:
      - alert: ReadlevelNoWorkers
        expr: sum by (namespace, service) (up{job="readlevel"}) == 0 or absent(up{job="readlevel"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker can be scraped. Documents wait, and drafts get no answer.

      - alert: ReadlevelWorkerPaused
        expr: readlevel_paused == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A worker leaves documents waiting, because a stream is full or NATS or inference is down.

      - alert: ReadlevelWorkerRestarting
        expr: changes(process_start_time_seconds{job="readlevel"}[15m]) > 2
        labels: {severity: warning}
        annotations:
          summary: A worker has restarted three times or more in 15 minutes.

      # A worker that cannot reach NATS reports no backlog, so that case needs its own term.
      - alert: ReadlevelNothingAnswered
        expr: |
          (
            max by (namespace, service) (readlevel_backlog) > 0
            or count by (namespace, service) (up{job="readlevel"} == 1)
              unless count by (namespace, service) (readlevel_backlog)
          )
          unless sum by (namespace, service) (rate(readlevel_deliveries_total{readlevel_outcome=~"answered|rejected"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Documents wait, or the queue cannot be reached, and none is being answered.

      - alert: ReadlevelFallingBehind
        expr: |
          max by (namespace, service) (readlevel_backlog)
          / (sum by (namespace, service) (rate(readlevel_deliveries_total{readlevel_outcome=~"answered|rejected"}[5m])) > 0)
          > 300
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The backlog would take more than five minutes to clear.

      - alert: ReadlevelInferenceFailing
        expr: sum by (namespace, service, instance) (rate(readlevel_batch_failures_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Batches keep failing on a worker.

      # A counter first appears at 1, which increase() alone would miss.
      - alert: ReadlevelDocumentsGivenUp
        expr: |
          count by (namespace, service) (
            increase(messaging_client_consumed_messages_total{error_type="attempts_exhausted"}[15m]) > 0
            or messaging_client_consumed_messages_total{error_type="attempts_exhausted"}
              unless last_over_time(messaging_client_consumed_messages_total{error_type="attempts_exhausted"}[1h] offset 15m)
          )
        labels: {severity: warning}
        annotations:
          summary: A document failed every attempt and was dead-lettered.

      - alert: ReadlevelManyRejected
        expr: |
          (sum by (namespace, service) (rate(readlevel_deliveries_total{readlevel_outcome="rejected"}[5m])) > 0.05)
          / sum by (namespace, service) (rate(readlevel_deliveries_total{readlevel_outcome=~"answered|rejected"}[5m]))
          > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More than a fifth of the documents get an error in place of a level.

      - alert: ReadlevelDraftsSlow
        expr: |
          histogram_quantile(0.99, sum by (namespace, service, le) (
            rate(messaging_process_duration_seconds_bucket{messaging_destination_template=~".+[.]drafts[.].+", job="readlevel"}[5m])
          )) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than one draft in a hundred takes over half a second.

      - alert: ReadlevelDraftsRefused
        expr: sum by (namespace, service) (rate(messaging_client_consumed_messages_total{error_type="overloaded", job="readlevel"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Drafts keep being refused as overloaded.
