# Each alert is quiet while all is well, and fires once its fault has lasted.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - series: memory_oracle_process_info{role="front_end"}
        values: 1x19 stale
    alert_rule_test:
      - {alertname: OracleNoFrontEnd, eval_time: 19m}
      - alertname: OracleNoFrontEnd
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: page, role: front_end}
            exp_annotations: {summary: No front end is up.}

  - interval: 1m
    input_series:
      - series: memory_oracle_process_info{role="worker"}
        values: 1x19 stale
      - series: memory_oracle_redis_up{instance="a"}
        values: 1x40
      - series: memory_oracle_redis_up{instance="b"}
        values: 0x40
    alert_rule_test:
      - {alertname: OracleNoWorker, eval_time: 19m}
      - alertname: OracleNoWorker
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: ticket, role: worker}
            exp_annotations: {summary: No worker is up. Missing slow tables will not be solved.}

  - name: a front end without Redis needs no worker
    interval: 1m
    input_series:
      - series: memory_oracle_process_info{role="front_end"}
        values: 1x40
    alert_rule_test:
      - {alertname: OracleNoWorker, eval_time: 39m}

  - interval: 1m
    input_series:
      - series: memory_oracle_redis_up{instance="a"}
        values: 1x40
      - series: memory_oracle_redis_up{instance="b"}
        values: 1x19 0x20
    alert_rule_test:
      - {alertname: OracleRedisUnusable, eval_time: 19m}
      - alertname: OracleRedisUnusable
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: Redis is down or full. Loaded and cheap tables are still served.}

  - interval: 1m
    input_series:
      - series: memory_oracle_requests_total{outcome="ok"}
        values: 0+100x40
      - series: memory_oracle_requests_total{outcome="invalid_request"}
        values: 0+50x40
      - series: memory_oracle_requests_total{outcome="table_pending"}
        values: 0x19 10+10x20
    alert_rule_test:
      - {alertname: OracleRefusingRequests, eval_time: 19m}
      - alertname: OracleRefusingRequests
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: More than 2% of requests get a 503.}

  - interval: 1m
    input_series:
      - series: memory_oracle_requests_total{outcome="internal"}
        values: _x30 1x10
    alert_rule_test:
      - {alertname: OracleInternalErrors, eval_time: 19m}
      - alertname: OracleInternalErrors
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: A request met a bug. The log has the traceback.}

  - interval: 1m
    input_series:
      - series: memory_oracle_request_seconds_bucket{operation="forecast", outcome="ok", le="0.1"}
        values: 0+100x19 1950+50x20
      - series: memory_oracle_request_seconds_bucket{operation="forecast", outcome="ok", le="1"}
        values: 0+100x40
      - series: memory_oracle_request_seconds_bucket{operation="forecast", outcome="ok", le="+Inf"}
        values: 0+100x40
      - series: memory_oracle_request_seconds_bucket{operation="move", outcome="ok", le="0.1"}
        values: 0+100000x40
      - series: memory_oracle_request_seconds_bucket{operation="move", outcome="ok", le="+Inf"}
        values: 0+100000x40
      - series: memory_oracle_request_seconds_bucket{operation="review", outcome="ok", le="2.5"}
        values: 0+100x19 1950+50x20
      - series: memory_oracle_request_seconds_bucket{operation="review", outcome="ok", le="30"}
        values: 0+100x40
      - series: memory_oracle_request_seconds_bucket{operation="review", outcome="ok", le="+Inf"}
        values: 0+100x40
    alert_rule_test:
      - {alertname: OracleSlow, eval_time: 19m}
      - alertname: OracleSlow
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: ticket, operation: forecast}
            exp_annotations: {summary: One request in a hundred is slow. Add front ends.}
          - exp_labels: {severity: ticket, operation: review}
            exp_annotations: {summary: One request in a hundred is slow. Add front ends.}

  - interval: 1m
    input_series:
      - series: memory_oracle_jobs_total{outcome="failed"}
        values: 0x29 1x10
    alert_rule_test:
      - {alertname: OracleJobsFailing, eval_time: 19m}
      - alertname: OracleJobsFailing
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: A job gave up. The worker's log says why.}

  - interval: 1m
    input_series:
      - series: memory_oracle_queue_length
        values: 5x19 1500x20
    alert_rule_test:
      - {alertname: OracleBacklog, eval_time: 19m}
      - alertname: OracleBacklog
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: Jobs are piling up. Add workers.}

  - interval: 1m
    input_series:
      - series: memory_oracle_corrupt_entries_total
        values: 0x29 1x10
    alert_rule_test:
      - {alertname: OracleCorruptEntries, eval_time: 19m}
      - alertname: OracleCorruptEntries
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: A stored entry failed its check and was dropped.}

  - interval: 1m
    input_series:
      - series: memory_oracle_redis_evicted_keys
        values: 3x29 4x10
    alert_rule_test:
      - {alertname: OracleRedisEvicting, eval_time: 19m}
      - alertname: OracleRedisEvicting
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: Redis is evicting tables that must then be solved again. Give it more memory.}

  - interval: 1m
    input_series:
      - series: memory_oracle_redis_wipes_total
        values: 3x29 4x10
    alert_rule_test:
      - {alertname: OracleRedisWiped, eval_time: 19m}
      - alertname: OracleRedisWiped
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: Redis lost its data. Tables come back but simulations do not.}
