apiVersion: apps/v1
kind: Deployment
metadata:
  name: memory-oracle-worker
  labels: {app.kubernetes.io/name: memory-oracle}
spec:
  replicas: 2
  selector:
    matchLabels: {app: memory-oracle-worker}
  template:
    metadata:
      labels: {app: memory-oracle-worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9108"}
    spec:
      containers:
        - name: oracle
          args: [worker]
          ports:
            - {name: metrics, containerPort: 9108}
          resources:
            requests: {cpu: 250m, memory: 768Mi}
            limits: {memory: 1Gi}
          readinessProbe:
            httpGet: {path: /metrics, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            initialDelaySeconds: 10
            timeoutSeconds: 5
