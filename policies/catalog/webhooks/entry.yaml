partOf: workloads
notInAudit: [Service]
operations:
  Service: [CREATE, UPDATE, DELETE]
  Namespace: [DELETE]
  Deployment: [DELETE]
# The API server sends webhook configurations to no webhook, and writes an APIService itself for each CRD.
notAtApply: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration, APIService]
onlyBeside:
  Service: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration, APIService]
reads:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    fields: &configuration
      - metadata.annotations["meta.helm.sh/release-name"]
      - metadata.labels
      - metadata.ownerReferences
      - webhooks[*].clientConfig.service.name
      - webhooks[*].clientConfig.service.namespace
      - webhooks[*].clientConfig.service.port
      - webhooks[*].failurePolicy
      - webhooks[*].rules[*].resources
  - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, fields: *configuration}
  - apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    fields:
      - metadata.annotations["meta.helm.sh/release-name"]
      - metadata.labels
      - metadata.ownerReferences
      - spec.service.name
      - spec.service.namespace
      - spec.service.port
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
  - {apiVersion: v1, kind: Namespace}
  - {apiVersion: v1, kind: Service}
