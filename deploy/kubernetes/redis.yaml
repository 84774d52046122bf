# One Redis, whose volume keeps simulations through a restart. Drop this file to use your own.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: memory-oracle-redis
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 4Gi}
---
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
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: memory-oracle-redis}
      containers:
        - name: redis
          image: redis:8
          args: [--save, "", --maxmemory, 512mb, --maxmemory-policy, volatile-lru,
                 --appendonly, "yes", --appendfsync, always, --requirepass, $(REDISCLI_AUTH)]
          volumeMounts:
            - {name: data, mountPath: /data}
          env:
            # The probe's redis-cli reads it under this name too.
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: memory-oracle, key: REDIS_PASSWORD}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          ports:
            - {name: redis, containerPort: 6379}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 1Gi}
          readinessProbe:
            # Without -e, an error such as LOADING would pass.
            exec: {command: [redis-cli, -e, ping]}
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
---
# It takes effect only with a network plugin that enforces policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: memory-oracle-redis
spec:
  podSelector:
    matchLabels: {app: memory-oracle-redis}
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app, operator: In, values: [memory-oracle-front-end, memory-oracle-worker]}
      ports:
        - port: redis
