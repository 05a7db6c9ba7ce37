partOf: workloads
reads:
  - {apiVersion: apps/v1, kind: Deployment}
  - {apiVersion: apps/v1, kind: StatefulSet}
  - {apiVersion: apps/v1, kind: ReplicaSet}
  - {apiVersion: v1, kind: LimitRange}
