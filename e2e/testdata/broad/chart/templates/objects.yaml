apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  big: "{{ .Values.big }}"
  file: "{{ .Values.file }}"
  release: "{{ .Release.Namespace }} {{ .Release.Service }}"
  cluster: "{{ .Capabilities.KubeVersion.Version }}"
  {{- range list "apps/v1/Deployment" "policy/v1" "policy/v1beta1" "extensions/v1beta1" "absent.example.com/v1" }}
  has-{{ replace "/" "-" . }}: "{{ $.Capabilities.APIVersions.Has . }}"
  {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
spec:
  selector: {matchLabels: {app: {{ .Release.Name }} }}
  template:
    metadata: {labels: {app: {{ .Release.Name }} }}
    spec:
      containers: [{name: web, image: "web:{{ .Values.step }}"}]
      volumes:
      {{- if ne .Release.Name "rendered" }}
      resources: {} # misplaced, as in many a chart
      {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Namespace }}-{{ .Release.Name }}
rules: []
