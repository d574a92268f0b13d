# Values for the chart that docs/performance.md measures.
# The sandbox runs no containers, so nothing would answer the chart's webhooks.
prometheusOperator: {admissionWebhooks: {failurePolicy: Ignore}}
# A random password would make the first preview show a change.
grafana: {adminPassword: benchmark}
