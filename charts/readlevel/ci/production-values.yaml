image: {repository: registry.example/readlevel, tag: 1.2.3, pullSecrets: [registry]}
nats:
  auth: {method: token, secretName: nats-token}
prefix: acme
drainSeconds: 45
settings:
  READLEVEL_DOCUMENTS_MAX_BYTES: 268435456
  READLEVEL_LOG_FORMAT: text
  OTEL_SDK_DISABLED: false
models:
  volume: {persistentVolumeClaim: {claimName: bundles}}
api:
  tokensSecretName: readlevel-tokens
  ingress: {host: levels.example, className: nginx, tlsSecretName: levels-tls}
editor: {enabled: true, hosts: [writers.example]}
pools:
  cpu: {autoscaling: {enabled: true}}
  gpu: {enabled: true, autoscaling: {enabled: true, minReplicas: 0}}
serviceMonitor: {enabled: true, labels: {release: prometheus}}
podLabels: {team: stories}
