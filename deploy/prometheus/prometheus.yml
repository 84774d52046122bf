global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# By DNS, so that every replica is scraped.
scrape_configs:
  - job_name: memory-oracle-front-end
    dns_sd_configs:
      - {names: [front-end], type: A, port: 8000}
  - job_name: memory-oracle-worker
    dns_sd_configs:
      - {names: [worker], type: A, port: 9108}
