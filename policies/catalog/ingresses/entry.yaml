partOf: workloads
reads:
  - {apiVersion: v1, kind: Service}
  - {apiVersion: networking.k8s.io/v1, kind: IngressClass}
