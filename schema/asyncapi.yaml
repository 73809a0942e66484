asyncapi: 3.0.0
info:
  title: readlevel
  version: "1"
  description: Says how hard a text is to read. The first token of each address is READLEVEL_PREFIX.
  license:
    name: Apache-2.0
defaultContentType: application/json

servers:
  embedded:
    host: 127.0.0.1:4222
    protocol: nats

channels:
  documents:
    address: readlevel.documents.{tenant}
    description: Documents to level, stored in READLEVEL_DOCUMENTS until they are answered.
    parameters:
      tenant: {$ref: "#/components/parameters/tenant"}
    messages:
      document: {$ref: "#/components/messages/document"}
  results:
    address: readlevel.results.{tenant}
    description: One result for every accepted message, failures included, stored in READLEVEL_RESULTS.
    parameters:
      tenant: {$ref: "#/components/parameters/tenant"}
    messages:
      result: {$ref: "#/components/messages/result"}
  dead:
    address: readlevel.dead.{tenant}
    description: Messages that failed, stored in READLEVEL_DEAD.
    parameters:
      tenant: {$ref: "#/components/parameters/tenant"}
    messages:
      deadLetter: {$ref: "#/components/messages/deadLetter"}
  drafts:
    address: readlevel.drafts.{tenant}
    description: Requests that go ahead of documents and are never stored.
    parameters:
      tenant: {$ref: "#/components/parameters/tenant"}
    messages:
      document: {$ref: "#/components/messages/document"}
  draftReplies:
    address: null
    description: The inbox of a draft's request.
    messages:
      result: {$ref: "#/components/messages/result"}
  metrics:
    address: readlevel.metrics.{worker}
    description: A worker's metrics at intervals, stored in READLEVEL_METRICS.
    parameters:
      worker:
        description: The worker's READLEVEL_WORKER.
    messages:
      metrics: {$ref: "#/components/messages/metrics"}

operations:
  takeDocument:
    action: receive
    channel: {$ref: "#/channels/documents"}
  answerDraft:
    action: receive
    channel: {$ref: "#/channels/drafts"}
    reply:
      channel: {$ref: "#/channels/draftReplies"}
  publishResult:
    action: send
    channel: {$ref: "#/channels/results"}
  publishDeadLetter:
    action: send
    channel: {$ref: "#/channels/dead"}
  publishMetrics:
    action: send
    channel: {$ref: "#/channels/metrics"}

components:
  parameters:
    tenant:
      description: One subject token. An answer goes to the tenant that asked.

  schemas:
    traceparent:
      description: W3C trace context.
      type: string
      pattern: "^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$"

  messages:
    document:
      headers:
        type: object
        properties:
          Nats-Msg-Id:
            description: Deduplicates across the whole stream, so make it unique to the tenant and the submission.
            type: string
          traceparent: {$ref: "#/components/schemas/traceparent"}
      payload: {$ref: document.schema.json}

    result:
      headers:
        description: CloudEvents in binary mode, which for NATS is a draft; version 1.0.2 of that binding has only structured mode.
        type: object
        required: [ce-specversion, ce-id, ce-source, ce-type, ce-time]
        properties:
          ce-specversion: {const: "1.0"}
          ce-id: {type: string}
          ce-source: {type: string}
          ce-type: {enum: [readlevel.document.scored, readlevel.document.failed]}
          ce-time: {type: string, format: date-time}
          ce-subject: {description: "The document's id, percent-encoded.", type: string}
          readlevel-in-reply-to: {description: The document's Nats-Msg-Id., type: string}
          traceparent: {$ref: "#/components/schemas/traceparent"}
      payload: {$ref: result.schema.json}

    deadLetter:
      description: The body and the headers are those of the message that failed.
      contentType: application/octet-stream
      headers:
        type: object
        required: [readlevel-error-code, readlevel-error-message, readlevel-seq, readlevel-deliveries]
        properties:
          readlevel-error-code: {type: string}
          readlevel-error-message: {type: string}
          readlevel-id: {description: "The document's id, percent-encoded.", type: string}
          readlevel-seq: {description: The message's sequence number., type: string, pattern: "^[0-9]+$"}
          readlevel-deliveries: {type: string, pattern: "^[0-9]+$"}
          readlevel-object: {description: The Object Store entry that holds a message too large to repeat., type: string}
          readlevel-truncated: {description: "No bucket had room, so the body is only the message's start.", const: "true"}

    metrics:
      payload:
        description: An OTLP ExportMetricsServiceRequest in its JSON encoding.
        type: object
        required: [resourceMetrics]
        properties:
          resourceMetrics: {type: array}
