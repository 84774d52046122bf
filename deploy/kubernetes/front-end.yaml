apiVersion: apps/v1
kind: Deployment
metadata:
  name: memory-oracle-front-end
  labels: {app.kubernetes.io/name: memory-oracle, app.kubernetes.io/component: front-end}
spec:
  selector:
    matchLabels: {app: memory-oracle-front-end}
  template:
    metadata:
      labels: {app: memory-oracle-front-end}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8000"}
    spec:
      containers:
        - name: oracle
          args: [serve]
          ports:
            - {name: http, containerPort: 8000}
            - {name: grpc, containerPort: 50051}
          # One process uses one core, so scale by replicas.
          resources:
            requests: {cpu: "1", memory: 448Mi}
            limits: {memory: 896Mi}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 10
            timeoutSeconds: 5
---
# It needs metrics-server in the cluster.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: memory-oracle-front-end
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: memory-oracle-front-end}
  minReplicas: 2
  maxReplicas: 70  # See the sizing in docs/operations.md.
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: memory-oracle-front-end
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: memory-oracle-front-end}
---
apiVersion: v1
kind: Service
metadata:
  name: memory-oracle
spec:
  selector: {app: memory-oracle-front-end}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
# A Service balances connections, and a gRPC client keeps just one, so all its calls would reach one
# pod. This one is headless: dial dns:///memory-oracle-grpc:50051 with the round_robin policy. Such a
# client looks the name up again only when a connection ends, which takes up to
# CONNECTION_AGE_SECONDS. To use new pods at once, put a proxy that speaks HTTP/2 in front instead.
apiVersion: v1
kind: Service
metadata:
  name: memory-oracle-grpc
spec:
  clusterIP: None
  selector: {app: memory-oracle-front-end}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}
