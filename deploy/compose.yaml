# docker compose -f deploy/compose.yaml up --build
name: memory-oracle

x-oracle: &oracle
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    MEMORY_ORACLE_REDIS_URL: redis://redis:6379
    MEMORY_ORACLE_API_KEYS: ${MEMORY_ORACLE_API_KEYS:-}
  depends_on: [redis]
  read_only: true
  tmpfs: [/tmp]
  restart: unless-stopped
  stop_grace_period: 30s

services:
  redis:
    image: redis:8
    # Only tables and batches may be evicted. A write is on disk before it is answered.
    # With an append-only file Redis passes over a snapshot, so the first one starts from it.
    command:
      - sh
      - -c
      - >-
        if [ -f dump.rdb ] && [ ! -d appendonlydir ]; then cp -p dump.rdb appendonly.aof; fi;
        exec docker-entrypoint.sh redis-server --maxmemory 512mb --maxmemory-policy volatile-lru
        --save "" --appendonly yes --appendfsync always
    volumes: [redis:/data]
    restart: unless-stopped

  worker:
    <<: *oracle
    command: [worker]
    mem_limit: 1g

  front-end:
    <<: *oracle
    command: [serve]
    mem_limit: 896m
    ports: ["127.0.0.1:8000:8000", "127.0.0.1:50051:50051"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes: [./prometheus:/etc/prometheus:ro]
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

volumes:
  redis:
