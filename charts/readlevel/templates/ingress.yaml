{{- with .Values.api.ingress }}
{{- if .host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "readlevel.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "readlevel.labels" $ | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .tlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        # The probes and /metrics stay inside the cluster.
        paths:
          {{- $paths := dict "/v1" "Prefix" "/openapi.json" "ImplementationSpecific" }}
          {{- if $.Values.editor.enabled }}{{ $paths = merge $paths (dict "/" "Exact" "/editor" "Prefix") }}{{ end }}
          {{- range $path, $type := $paths }}
          - path: {{ $path }}
            pathType: {{ $type }}
            backend: {service: {name: {{ include "readlevel.name" $ }}, port: {name: http}}}
          {{- end }}
{{- end }}
{{- end }}
