reads:
  - {apiVersion: v1, kind: ConfigMap}
