{{- /* What the schema cannot say, or not with a mend. */ -}}
{{- if contains "@" .Values.nats.url -}}
  {{- fail "nats.url holds credentials; put them in a Secret and name it in nats.auth" -}}
{{- end -}}
{{- if ne (eq .Values.nats.auth.method "none") (empty .Values.nats.auth.secretName) -}}
  {{- fail "nats.auth.method and nats.auth.secretName go together; set both" -}}
{{- end -}}
{{- if and (or .Values.editor.enabled .Values.api.ingress.host) (not .Values.api.tokensSecretName) -}}
  {{- fail "the editor and the Ingress need the API's tokens; put tenant:token in the key \"tokens\" of a Secret, and name it in api.tokensSecretName" -}}
{{- end -}}
{{- $alwaysOn := false -}}
{{- range $name, $pool := .Values.pools -}}
  {{- if gt (int $pool.autoscaling.minReplicas) (int $pool.autoscaling.maxReplicas) -}}
    {{- fail (printf "pools.%s.autoscaling.minReplicas is above its maxReplicas" $name) -}}
  {{- end -}}
  {{- if and $pool.enabled (or (not $pool.autoscaling.enabled) (gt (int $pool.autoscaling.minReplicas) 0)) -}}
    {{- $alwaysOn = true -}}
  {{- end -}}
{{- end -}}
{{- if not $alwaysOn -}}
  {{- fail "enable a pool that does not scale to zero; a worker must run to answer drafts and to create the consumer that KEDA watches" -}}
{{- end -}}
