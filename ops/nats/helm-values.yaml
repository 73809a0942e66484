# Values for the official NATS chart: three servers with JetStream, and a user with its
# own permissions for the workers and for each tenant. docs/operations.md creates the
# ConfigMap and the Secrets that are named here.
config:
  cluster: {enabled: true, replicas: 3}
  jetstream:
    enabled: true
    fileStore:
      pvc: {size: 20Gi}
  merge:
    $include: ../nats-users/users.conf
container:
  env:
    WORKER_PASSWORD:
      valueFrom:
        secretKeyRef: {name: nats-worker, key: password}
    ACME_PASSWORD:
      valueFrom:
        secretKeyRef: {name: nats-acme, key: password}
  patch:
    - {op: add, path: /volumeMounts/-, value: {name: users, mountPath: /etc/nats-users}}
podTemplate:
  patch:
    - {op: add, path: /spec/volumes/-, value: {name: users, configMap: {name: nats-users}}}
  topologySpreadConstraints:
    kubernetes.io/hostname: {maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}
