apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [front-end.yaml, worker.yaml, redis.yaml]

# Point this at the image that you built and pushed.
images:
  - name: memory-oracle
    newTag: 4.0.0

# Settings go here. The Redis URL and any API keys go in a Secret named memory-oracle, whose values
# win: docs/operations.md has the command.
configMapGenerator:
  - name: memory-oracle
    literals:
      - MEMORY_ORACLE_DRAIN_SECONDS=5

patches:
  - path: oracle-pod.yaml
    target: {kind: Deployment, labelSelector: "app.kubernetes.io/name=memory-oracle"}
