# A worker with its broker and its monitoring, on one machine:
#   READLEVEL_HTTP_TOKENS=default:$(openssl rand -hex 24) docker compose -f ops/compose/compose.yaml up --build
# Only the API and the editor ask for a token, so every port is published on loopback only.
name: readlevel

services:
  nats:
    image: nats:2.15.3-alpine
    command: [--config, /etc/nats/readlevel.conf]
    ports: ["127.0.0.1:4222:4222"]
    volumes:
      - ./nats.conf:/etc/nats/readlevel.conf:ro
      - nats:/data
    restart: unless-stopped

  worker:
    build: {context: ../.., dockerfile: ops/container/Dockerfile, target: cpu}
    environment:
      READLEVEL_NATS_URL: nats://nats:4222
      READLEVEL_EDITOR: "true"
      READLEVEL_HTTP_TOKENS: ${READLEVEL_HTTP_TOKENS:-}
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: http://collector:4318/v1/traces
    ports: ["127.0.0.1:8080:8080"]
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 40s
    depends_on: [nats, collector]
    restart: unless-stopped

  collector:
    image: otel/opentelemetry-collector:0.137.0
    command: [--config, /etc/collector.yaml]
    volumes: ["./collector.yaml:/etc/collector.yaml:ro"]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    command: [--config.file=/ops/compose/prometheus.yaml, --storage.tsdb.path=/prometheus]
    volumes:
      - ./prometheus.yaml:/ops/compose/prometheus.yaml:ro
      - ../monitoring/alerts.yaml:/ops/monitoring/alerts.yaml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.2.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /dashboards/readlevel.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana-source.yaml:/etc/grafana/provisioning/datasources/readlevel.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/readlevel.yaml:ro
      - ../monitoring/dashboard.json:/dashboards/readlevel.json:ro
    restart: unless-stopped

volumes:
  nats:
  prometheus:
