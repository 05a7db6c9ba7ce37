rule_files: [../../../config/chart/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a healthy installation, with a steady stream of refusals, fires nothing
    interval: 1m
    input_series:
      - {series: 'up{job="upfront"}', values: 1x420}
      - {series: 'upfront_policies{reason="InForce"}', values: 3x420}
      - {series: upfront_audit_errors, values: 0x420}
      - {series: upfront_key_replaced, values: 0x420}
      - {series: 'upfront_foreign_crds{kind="A"}', values: 0x420}
      - {series: 'upfront_certificate_expiry_timestamp_seconds{certificate="ca"}', values: 1000000x420}
      - {series: 'upfront_admission_verdicts_total{kind="Pod",verdict="refused"}', values: 0+60x420}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 420m, exp_samples: []}

  - name: each alert fires for its fault
    interval: 1m
    input_series:
      - {series: 'up{job="upfront"}', values: 0x420}
      - {series: 'upfront_policies{reason="KindNotServed"}', values: 1x420}
      - {series: upfront_audit_errors, values: 2x420}
      - {series: upfront_key_replaced, values: 1x420}
      - {series: 'upfront_foreign_crds{kind="A"}', values: 1x420}
      - {series: 'upfront_certificate_expiry_timestamp_seconds{certificate="ca"}', values: 30000x420}
      - {series: 'upfront_resources{kind="A",condition="Stalled"}', values: 1x420}
      - {series: 'upfront_reconciles_total{kind="A",result="failed"}', values: 0+1x420}
      - {series: 'upfront_admission_verdicts_total{kind="A",verdict="error"}', values: 0+1x420}
      - {series: 'upfront_admission_verdicts_total{kind="Pod",verdict="refused"}', values: 0+1x400 401+60x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 420m
        exp_samples:
          - {labels: '{alertname="UpfrontDown"}', value: 1}
          - {labels: '{alertname="UpfrontCannotJudge"}', value: 1}
          - {labels: '{alertname="UpfrontReconcilesFailing"}', value: 1}
          - {labels: '{alertname="UpfrontResourcesStalled"}', value: 1}
          - {labels: '{alertname="UpfrontCertificateExpiring"}', value: 1}
          - {labels: '{alertname="UpfrontKeyReplaced"}', value: 1}
          - {labels: '{alertname="UpfrontForeignCRD"}', value: 1}
          - {labels: '{alertname="UpfrontPolicyNotReady"}', value: 1}
          - {labels: '{alertname="UpfrontAuditFailing"}', value: 1}
          - {labels: '{alertname="UpfrontRefusalsSurging"}', value: 1}
