apiVersion: apps/v1
kind: Deployment
metadata:
  name: proxy
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: benchwatch, app.kubernetes.io/component: proxy}
  template:
    metadata:
      labels: {app.kubernetes.io/name: benchwatch, app.kubernetes.io/component: proxy}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 101
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: nginx
          image: nginxinc/nginx-unprivileged:1.28
          ports:
            - {name: https, containerPort: 8443}
          readinessProbe: {tcpSocket: {port: https}, periodSeconds: 5}
          livenessProbe: {tcpSocket: {port: https}}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          volumeMounts:
            - {name: config, mountPath: /etc/nginx/conf.d, readOnly: true}
            - {name: tls, mountPath: /etc/nginx/tls, readOnly: true}
            - {name: scratch, mountPath: /tmp}
          # Lets the Service stop sending calls first.
          lifecycle:
            preStop: {exec: {command: [sleep, "5"]}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - {name: config, configMap: {name: benchwatch-proxy}}
        - {name: tls, secret: {secretName: benchwatch-tls}}
        - {name: scratch, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: proxy
spec:
  type: LoadBalancer
  # Keeps each caller's address, by which requests without a token are limited.
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/name: benchwatch, app.kubernetes.io/component: proxy}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: proxy
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: benchwatch, app.kubernetes.io/component: proxy}
