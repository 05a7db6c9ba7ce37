reads:
  - {apiVersion: postgresql.cnpg.io/v1, kind: Cluster}
statuses: [Cluster]
