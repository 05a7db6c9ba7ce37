partOf: workloads
notInAudit: [Deployment, StatefulSet, DaemonSet]
onlyBeside:
  Deployment: &budgets [PodDisruptionBudget]
  StatefulSet: *budgets
  DaemonSet: *budgets
reads:
  - apiVersion: apps/v1
    kind: DaemonSet
    fields: &workload
      - metadata.annotations["upfront.dev/ignore"]
      - spec.template.metadata.labels
      - spec.template.spec.containers[*].ports
      - spec.template.spec.dnsPolicy
      - spec.template.spec.hostNetwork
      - spec.template.spec.initContainers[*].ports
      - spec.template.spec.initContainers[*].restartPolicy
  - {apiVersion: apps/v1, kind: Deployment, fields: *workload}
  - {apiVersion: apps/v1, kind: StatefulSet, fields: *workload}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    fields:
      - spec.minReplicas
      - spec.scaleTargetRef.kind
      - spec.scaleTargetRef.name
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, fields: [spec.scaleTargetRef.name]}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    fields:
      - metadata.annotations["upfront.dev/ignore"]
      - spec.maxUnavailable
      - spec.minAvailable
      - spec.selector
  - {apiVersion: v1, kind: Pod}
  - {apiVersion: v1, kind: ReplicationController}
  - {apiVersion: apps/v1, kind: ReplicaSet}
  - {apiVersion: batch/v1, kind: CronJob}
  - {apiVersion: batch/v1, kind: Job}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role}
