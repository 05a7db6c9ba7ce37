partOf: workloads
notInAudit: [Service, Ingress, HTTPRoute]
onlyBeside:
  Deployment: &policies [NetworkPolicy]
  StatefulSet: *policies
  DaemonSet: *policies
  Service: *policies
  Ingress: *policies
  HTTPRoute: *policies
reads:
  - {apiVersion: v1, kind: Namespace, fields: [metadata.labels]}
  - apiVersion: v1
    kind: Service
    fields:
      - metadata.annotations["upfront.dev/ignore"]
      - spec.clusterIP
      - spec.loadBalancerClass
      - spec.ports
      - spec.ports[*].port
      - spec.selector
      - spec.type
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
  - apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    fields:
      - spec.parentRefs
      - spec.rules[*].backendRefs
      - spec.rules[*].backendRefs[*].name
  - {apiVersion: networking.k8s.io/v1, kind: Ingress, fields: [spec.**.service.name, spec.defaultBackend, spec.rules]}
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    fields:
      - metadata.annotations["upfront.dev/ignore"]
      - spec.egress
      - spec.ingress
      - spec.podSelector
      - spec.policyTypes
  - {apiVersion: v1, kind: Pod}
  - {apiVersion: v1, kind: ReplicationController}
  - {apiVersion: apps/v1, kind: ReplicaSet}
  - {apiVersion: batch/v1, kind: CronJob}
  - {apiVersion: batch/v1, kind: Job}
  - {apiVersion: cilium.io/v2, kind: CiliumClusterwideNetworkPolicy}
  - {apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy}
  - {apiVersion: crd.projectcalico.org/v1, kind: GlobalNetworkPolicy}
  - {apiVersion: crd.projectcalico.org/v1, kind: NetworkPolicy}
  - {apiVersion: policy.networking.k8s.io/v1alpha1, kind: AdminNetworkPolicy}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role}
