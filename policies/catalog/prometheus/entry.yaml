reads:
  - {apiVersion: v1, kind: Service}
