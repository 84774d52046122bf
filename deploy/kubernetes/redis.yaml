# One Redis with no disk: tables are solved again after a restart. Drop this file to use your own.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: memory-oracle-redis
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: memory-oracle-redis}
  template:
    metadata:
      labels: {app: memory-oracle-redis}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 999}
      containers:
        - name: redis
          image: redis:8
          args: [--save, "", --maxmemory, 512mb, --maxmemory-policy, volatile-lru]
          ports:
            - {name: redis, containerPort: 6379}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 1Gi}
          readinessProbe:
            exec: {command: [redis-cli, ping]}
          livenessProbe:
            tcpSocket: {port: redis}
---
apiVersion: v1
kind: Service
metadata:
  name: memory-oracle-redis
spec:
  selector: {app: memory-oracle-redis}
  ports:
    - {name: redis, port: 6379}
