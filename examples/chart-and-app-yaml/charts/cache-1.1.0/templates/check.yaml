apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-check
  annotations:
    helm.sh/hook: post-upgrade
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: check
          image: valkey/valkey:{{ .Chart.AppVersion }}
          command: [valkey-cli, -h, {{ .Release.Name | quote }}, ping]
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef:
                  name: {{ .Release.Name }}
                  key: password
