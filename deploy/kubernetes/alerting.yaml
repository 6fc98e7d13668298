apiVersion: apps/v1
kind: Deployment
metadata:
  name: alerting
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: benchwatch, app.kubernetes.io/component: alerting}
  template:
    metadata:
      labels: {app.kubernetes.io/name: benchwatch, app.kubernetes.io/component: alerting}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 7460
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: benchwatchd
          image: benchwatch:0.2.0
          args:
            - --services=alerting
            - --advertise=$(POD_IP):7460
            - --client-address-header=X-Real-IP
            - --config=/etc/benchwatch/benchwatchd.toml
          env:
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          envFrom:
            - secretRef: {name: benchwatch}
          ports:
            - {name: grpc, containerPort: 7460}
            - {name: http, containerPort: 7461}
          # The ports open after any upgrade of the schema.
          startupProbe: {tcpSocket: {port: grpc}, periodSeconds: 2, failureThreshold: 900}
          readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          # Not /healthz: a restart does not bring a database back.
          livenessProbe: {tcpSocket: {port: grpc}}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          volumeMounts:
            - {name: config, mountPath: /etc/benchwatch, readOnly: true}
          # Lets the Service stop sending calls first.
          lifecycle:
            preStop: {exec: {command: [sleep, "5"]}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - {name: config, configMap: {name: benchwatch}}
---
apiVersion: v1
kind: Service
metadata:
  name: alerting
spec:
  selector: {app.kubernetes.io/name: benchwatch, app.kubernetes.io/component: alerting}
  ports:
    - {name: grpc, port: 7460, targetPort: grpc}
    - {name: http, port: 7461, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: alerting
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: benchwatch, app.kubernetes.io/component: alerting}
