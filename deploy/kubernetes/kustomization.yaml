apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [front-end.yaml, worker.yaml, redis.yaml]

# Point this at the image that you built and pushed.
images:
  - name: memory-oracle
    newTag: 1.0.0

# Settings go here. Secrets (API keys, a Redis URL with a password) go in a Secret named
# memory-oracle, whose values win.
configMapGenerator:
  - name: memory-oracle
    literals:
      - MEMORY_ORACLE_REDIS_URL=redis://memory-oracle-redis:6379
      - MEMORY_ORACLE_DRAIN_SECONDS=5

patches:
  - path: oracle-pod.yaml
    target: {kind: Deployment, labelSelector: "app.kubernetes.io/name=memory-oracle"}
