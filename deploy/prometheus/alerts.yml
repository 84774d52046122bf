groups:
  - name: memory-oracle
    rules:
      - alert: OracleNoFrontEnd
        expr: absent(memory_oracle_process_info{role="front_end"})
        for: 1m
        labels: {severity: page}
        annotations: {summary: No front end is up.}

      # A front end without Redis has no redis_up, and runs its jobs itself.
      - alert: OracleNoWorker
        expr: absent(memory_oracle_process_info{role="worker"}) and on () memory_oracle_redis_up
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: No worker is up. Missing slow tables will not be solved.}

      - alert: OracleRedisUnusable
        expr: min(memory_oracle_redis_up) == 0
        for: 2m
        labels: {severity: ticket}
        annotations: {summary: Redis is down or full. Loaded and cheap tables are still served.}

      - alert: OracleRefusingRequests
        expr: |
          sum(rate(memory_oracle_requests_total{outcome=~"table_pending|table_failed|queue_full|store_unavailable"}[5m]))
            / sum(rate(memory_oracle_requests_total[5m])) > 0.02
        for: 10m
        labels: {severity: page}
        annotations: {summary: More than 2% of requests get a 503.}

      # A series appears with its first error, and then has no increase to show.
      - alert: OracleInternalErrors
        expr: |
          count(
            increase(memory_oracle_requests_total{outcome="internal"}[15m]) > 0
            or (memory_oracle_requests_total{outcome="internal"} unless memory_oracle_requests_total offset 15m)
          )
        labels: {severity: ticket}
        annotations: {summary: A request met a bug. The log has the traceback.}

      # Each operation by itself, or the many quick ones would hide the others.
      - alert: OracleSlow
        expr: |
          histogram_quantile(0.99, sum by (le, operation) (
            rate(memory_oracle_request_seconds_bucket{operation=~"move|validate|advise|play|forecast", outcome="ok"}[5m])
          )) > 0.1
          or histogram_quantile(0.99, sum by (le, operation) (
            rate(memory_oracle_request_seconds_bucket{operation=~"review|rate", outcome="ok"}[5m])
          )) > 2.5
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: One request in a hundred is slow. Add front ends.}

      - alert: OracleJobsFailing
        expr: sum(increase(memory_oracle_jobs_total{outcome="failed"}[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: A job gave up. The worker's log says why.}

      - alert: OracleBacklog
        expr: max(memory_oracle_queue_length) > 1000
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: Jobs are piling up. Add workers.}

      - alert: OracleCorruptEntries
        expr: sum(increase(memory_oracle_corrupt_entries_total[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: A stored entry failed its check and was dropped.}

      - alert: OracleRedisEvicting
        expr: max(delta(memory_oracle_redis_evicted_keys[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: Redis is evicting tables that must then be solved again. Give it more memory.}

      - alert: OracleRedisWiped
        expr: sum(increase(memory_oracle_redis_wipes_total[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: Redis lost its data. Tables come back but simulations do not.}
