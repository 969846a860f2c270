# kubectl create secret generic fleetpathd --from-literal=token="$(openssl rand -hex 24)"
# kubectl apply -f kubernetes.yaml
#
# Each pod has its own store and sites, so never balance calls over them. Name one, as a client or in nginx.conf:
# fleetpathd-0.fleetpathd:8080.
apiVersion: v1
kind: Service
metadata:
  name: fleetpathd
spec:
  clusterIP: None
  selector:
    app: fleetpathd
  ports:
    - name: http
      port: 8080
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: fleetpathd
spec:
  serviceName: fleetpathd
  replicas: 1
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: fleetpathd
  template:
    metadata:
      labels:
        app: fleetpathd
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: fleetpathd
          # Build the Dockerfile, and push it to a registry of your own.
          image: registry.example.com/fleetpathd:latest
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: FLEETPATH_TOKEN_FILE
              value: /etc/fleetpathd/token
            - name: FLEETPATH_LOG_FORMAT
              value: json
            - name: FLEETPATH_MEMORY_MB
              value: "1536"
            # The default counts the node's cores, not the pod's share.
            - name: FLEETPATH_THREADS
              value: "3"
          resources:
            requests:
              cpu: "2"
              memory: 2Gi
            limits:
              memory: 2Gi
          # The daemon answers nothing until it has read and checked its store.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /data
            - name: tokens
              mountPath: /etc/fleetpathd
              readOnly: true
      volumes:
        - name: tokens
          secret:
            secretName: fleetpathd
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 2Gi
