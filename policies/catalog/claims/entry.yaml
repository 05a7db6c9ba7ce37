partOf: workloads
reads:
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass}
