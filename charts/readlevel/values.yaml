image:
  # Build it from ops/container/Dockerfile and push it where the cluster can pull it.
  repository: readlevel
  # The chart's appVersion when empty. A pool adds its tagSuffix.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

nats:
  # The cluster to join, as URLs with commas between. Credentials do not belong here.
  url: nats://nats:4222
  auth:
    # none, or one of these, with the keys that it reads from the Secret:
    #   token: token    password: user, password    nkey: user.nk    creds: user.creds
    method: none
    secretName: ""
  tls:
    # A Secret whose ca.crt is trusted in place of the system's certificates.
    caSecretName: ""
    # A Secret with tls.crt and tls.key, for mutual TLS.
    clientSecretName: ""
  # What KEDA asks for the consumer's lag. In a cluster it must be the headless Service,
  # with its namespace. Empty: nats-headless in the release's namespace.
  monitoringEndpoint: ""
  account: $G

# The first token of the subjects. A release with another prefix is another pool of workers.
prefix: readlevel

# How long a stopping worker may finish its documents. The grace period is 20 s more.
drainSeconds: 20

# Any other READLEVEL_, OTEL_ or Go variable, by name.
settings: {}
#  OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
#  READLEVEL_RESULTS_MAX_AGE: 72h

# Variables in Kubernetes' own form, for those that come from Secrets.
extraEnv: []

# Bundles of your own: any source of a volume, with a bundle in each of its folders.
models:
  volume: {}
  #  persistentVolumeClaim: {claimName: bundles}
  subPath: ""

# The HTTP API, on the Service's port 8080. It refuses every call until it has tokens.
api:
  # A Secret whose key "tokens" holds tenant:token entries, with commas between.
  tokensSecretName: ""
  # With a host, an Ingress publishes the API, and the editor if that is on, over TLS.
  ingress:
    host: ""
    className: ""
    # Empty: the controller's default certificate.
    tlsSecretName: ""
    # Raise the controller's limit on bodies here, if you send books.
    annotations: {}

# The editor page. It asks writers for a token of the API.
editor:
  enabled: false
  # The host names that it is opened at, besides localhost and IP addresses.
  hosts: []

# The pools share one queue, and each worker takes what it has room for.
pools:
  cpu:
    enabled: true
    device: cpu
    tagSuffix: ""
    replicas: 2
    # Needs KEDA, and replaces replicas.
    autoscaling:
      enabled: false
      minReplicas: 2
      maxReplicas: 10
      # Waiting documents for each worker. One tenant has at most 10,000 waiting.
      lagThreshold: 1000
      activationLagThreshold: 0
    # A worker runs as many batches side by side as its CPU limit has cores.
    # GOMEMLIMIT is 80% of the memory limit, unless settings gives it.
    resources:
      requests: {cpu: "1", memory: 512Mi}
      limits: {cpu: "2", memory: 2Gi}
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
    runtimeClassName: ""
    nodeSelector: {}
    tolerations: []
    affinity: {}
  gpu:
    enabled: false
    # cuda refuses to start without a working GPU; auto would fall back to the CPU.
    device: cuda
    tagSuffix: -cuda
    replicas: 1
    autoscaling:
      enabled: false
      # 0 is allowed while the CPU pool is on.
      minReplicas: 1
      maxReplicas: 2
      lagThreshold: 5000
      # With minReplicas 0, the lag past which the first worker starts.
      activationLagThreshold: 2000
    resources:
      requests: {cpu: "4", memory: 4Gi}
      limits: {memory: 8Gi, nvidia.com/gpu: 1}
    # There may be no spare card for a worker more.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    runtimeClassName: ""
    nodeSelector: {}
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
    affinity: {}

# One budget for each pool.
disruptionBudget:
  enabled: true
  maxUnavailable: 1

# Needs the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  # The labels that your Prometheus selects monitors by.
  labels: {}

podAnnotations: {}
podLabels: {}
priorityClassName: ""

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
