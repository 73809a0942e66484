{{/* A worker's variables. It takes a list of the root and a pool's values. */}}
{{- define "readlevel.env" -}}
{{- $values := (first .).Values -}}
{{- $auth := $values.nats.auth -}}
{{- $own := dict
  "READLEVEL_NATS_URL" $values.nats.url
  "READLEVEL_PREFIX" $values.prefix
  "READLEVEL_HTTP_ADDR" ":8080"
  "READLEVEL_DEVICE" (last .).device
  "READLEVEL_DRAIN_TIMEOUT" (printf "%ds" (int $values.drainSeconds))
  "READLEVEL_EDITOR" $values.editor.enabled
  "READLEVEL_EDITOR_HOSTS" (append $values.editor.hosts $values.api.ingress.host | compact | join ",")
  "READLEVEL_MODEL_DIR" (ternary "" "/etc/readlevel/models" (empty $values.models.volume))
  "READLEVEL_NATS_NKEY" (ternary "/etc/readlevel/auth/user.nk" "" (eq $auth.method "nkey"))
  "READLEVEL_NATS_CREDS" (ternary "/etc/readlevel/auth/user.creds" "" (eq $auth.method "creds"))
  "READLEVEL_NATS_CA" (ternary "" "/etc/readlevel/ca/ca.crt" (empty $values.nats.tls.caSecretName))
  "READLEVEL_NATS_CERT" (ternary "" "/etc/readlevel/client/tls.crt" (empty $values.nats.tls.clientSecretName))
  "READLEVEL_NATS_KEY" (ternary "" "/etc/readlevel/client/tls.key" (empty $values.nats.tls.clientSecretName))
-}}
{{- $all := dict "READLEVEL_LOG_FORMAT" "json" -}}
{{- with dig "limits" "memory" "" (last .).resources -}}
  {{- $_ := set $all "GOMEMLIMIT" (include "readlevel.goMemory" .) -}}
{{- end -}}
{{- range $values.extraEnv -}}
  {{- if eq .name "GOMEMLIMIT" }}{{ $_ := unset $all .name }}{{ end -}}
{{- end -}}
{{- range $name, $value := $values.settings -}}
  {{- if has $name (list "READLEVEL_NATS_TOKEN" "READLEVEL_NATS_PASSWORD") -}}
    {{- fail (printf "settings.%s would put a secret in the Deployment; use nats.auth" $name) -}}
  {{- else if eq $name "READLEVEL_HTTP_TOKENS" -}}
    {{- fail "settings.READLEVEL_HTTP_TOKENS would put a secret in the Deployment; use api.tokensSecretName" -}}
  {{- else if hasKey $own $name -}}
    {{- fail (printf "settings.%s is set by the chart; use its own value in values.yaml" $name) -}}
  {{- end -}}
  {{- $_ := set $all $name $value -}}
{{- end -}}
{{- range $name, $value := merge $all $own }}
{{- /* As JSON, a large number keeps its digits. */ -}}
{{- with ternary $value (toJson $value) (kindIs "string" $value) }}
- name: {{ $name | quote }}
  value: {{ quote . }}
{{- end }}
{{- end }}
{{- range get (dict "token" (list "token") "password" (list "user" "password")) $auth.method | default list }}
- name: READLEVEL_NATS_{{ upper . }}
  valueFrom:
    secretKeyRef: {name: {{ quote $auth.secretName }}, key: {{ . }}}
{{- end }}
{{- with $values.api.tokensSecretName }}
- name: READLEVEL_HTTP_TOKENS
  valueFrom:
    secretKeyRef: {name: {{ quote . }}, key: tokens}
{{- end }}
{{- with $values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{/* Four fifths of a quantity of memory, in Go's form. The rest is for ONNX Runtime. */}}
{{- define "readlevel.goMemory" -}}
{{- $units := dict "" 1 "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 -}}
{{- $unit := regexFind "[A-Za-z]*$" (toString .) -}}
{{- with divf (mulf (trimSuffix $unit (toString .)) (get $units $unit) 0.8) 1048576 | int64 }}{{ . }}MiB{{ end -}}
{{- end -}}

{{/* The sources of the volumes under /etc/readlevel, by name. */}}
{{- define "readlevel.volumes" -}}
{{- with .Values.nats -}}
{{- if has .auth.method (list "nkey" "creds") }}
auth: {secret: {secretName: {{ quote .auth.secretName }}}}
{{- end }}
{{- with .tls.caSecretName }}
ca: {secret: {secretName: {{ quote . }}, items: [{key: ca.crt, path: ca.crt}]}}
{{- end }}
{{- with .tls.clientSecretName }}
client: {secret: {secretName: {{ quote . }}}}
{{- end }}
{{- end }}
{{- with .Values.models.volume }}
models: {{ toJson . }}
{{- end }}
{{- end -}}
