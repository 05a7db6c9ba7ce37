partOf: workloads
reads:
  - {apiVersion: v1, kind: Service, fields: [spec.selector, spec.type, spec.ports, &ignore 'metadata.annotations["upfront.dev/ignore"]']}
  - &serving
    apiVersion: apps/v1
    kind: Deployment
    fields:
      - *ignore
      - spec.template.metadata.labels
      - spec.template.spec.containers[*].ports
      - spec.template.spec.initContainers[*].ports
      - spec.template.spec.initContainers[*].restartPolicy
  - {<<: *serving, kind: StatefulSet}
  - {<<: *serving, kind: DaemonSet}
