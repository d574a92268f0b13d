# The fixtures hold this chart's checksum, so an edit here means recording them again.
apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data:
  greeting: {{ .Values.greeting }}
  {{- if .Values.extra }}
  extra: "yes"
  {{- end }}
---
apiVersion: v1
kind: Secret
metadata: {name: app}
stringData: {password: {{ .Values.password | quote }}}
{{- if .Values.extra }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: extra}
{{- end }}
