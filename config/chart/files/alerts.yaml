groups:
  - name: upfront
    rules:
      - alert: UpfrontDown
        expr: absent(up{job="upfront"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of upfront answers, so guarded kinds refuse new specs.
      - alert: UpfrontCannotJudge
        expr: sum by (kind) (rate(upfront_admission_verdicts_total{verdict="error"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Requests for {{ $labels.kind }} are refused because a fact or a policy fails.
      - alert: UpfrontReconcilesFailing
        expr: sum by (kind) (rate(upfront_reconciles_total{result="failed"}[10m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Passes over {{ $labels.kind }} resources keep failing.
      - alert: UpfrontResourcesStalled
        expr: max by (kind) (upfront_resources{condition="Stalled"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} {{ $labels.kind }} resources will not converge until somebody acts."
      - alert: UpfrontCertificateExpiring
        expr: min by (certificate) (upfront_certificate_expiry_timestamp_seconds) - time() < 24 * 3600
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.certificate }} certificate expires within a day and has not been renewed.
      - alert: UpfrontKeyReplaced
        expr: max(upfront_key_replaced) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The Secret upfront-key holds another key than a replica uses, and the next replica to start will take it.
      - alert: UpfrontForeignCRD
        expr: max by (kind) (upfront_foreign_crds) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} is set to converge, but is only guarded since its CRD is another operator's."
      - alert: UpfrontPolicyNotReady
        expr: max by (reason) (upfront_policies{reason!="InForce"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} policies are not Ready, for the reason {{ $labels.reason }}. `kubectl get policies` says more."
      - alert: UpfrontAuditFailing
        expr: max(upfront_audit_errors) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The audit cannot list some kind or judge some object, so reports may be out of date.
      - alert: UpfrontRefusalsSurging
        expr: >-
          sum by (kind) (rate(upfront_admission_verdicts_total{verdict="refused"}[5m])) > 0.1
          unless
          sum by (kind) (rate(upfront_admission_verdicts_total{verdict="refused"}[5m]))
          <= 5 * sum by (kind) (rate(upfront_admission_verdicts_total{verdict="refused"}[6h] offset 30m))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Requests for {{ $labels.kind }} are refused five times as often as usual. A new rule may be too strict.
