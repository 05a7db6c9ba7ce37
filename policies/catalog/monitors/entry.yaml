partOf: prometheus
notInAudit: [Service, Deployment, StatefulSet, DaemonSet]
changes:
  Service: [metadata.labels]
  ServiceMonitor: [spec, metadata.labels]
  PodMonitor: [spec, metadata.labels]
  Probe: [spec, metadata.labels]
  ScrapeConfig: [spec, metadata.labels]
  PrometheusRule: [spec, metadata.labels]
  AlertmanagerConfig: [spec, metadata.labels]
onlyBeside:
  Deployment: &monitors [PodMonitor, ServiceMonitor]
  StatefulSet: *monitors
  DaemonSet: *monitors
  Service: *monitors
reads:
  - {apiVersion: v1, kind: Service, fields: ['metadata.annotations["upfront.dev/ignore"]', metadata.labels, spec.selector]}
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
  - apiVersion: monitoring.coreos.com/v1
    kind: PodMonitor
    fields: &pod-monitor
      - metadata.annotations["upfront.dev/ignore"]
      - spec.namespaceSelector
      - spec.selector
  - apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    fields: &prometheus
      - spec.arbitraryFSAccessThroughSMs
      - spec.podMonitorNamespaceSelector
      - spec.podMonitorSelector
      - spec.probeNamespaceSelector
      - spec.probeSelector
      - spec.ruleNamespaceSelector
      - spec.ruleSelector
      - spec.scrapeClasses[*].name
      - spec.scrapeConfigNamespaceSelector
      - spec.scrapeConfigSelector
      - spec.scrapeInterval
      - spec.serviceMonitorNamespaceSelector
      - spec.serviceMonitorSelector
      - spec.version
  - apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    fields:
      - spec.alertmanagerConfigMatcherStrategy
      - spec.alertmanagerConfigNamespaceSelector
      - spec.alertmanagerConfigSelector
      - spec.alertmanagerConfiguration
  - {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, fields: *pod-monitor}
  - {apiVersion: monitoring.coreos.com/v1, kind: ThanosRuler, fields: *prometheus}
  - {apiVersion: monitoring.coreos.com/v1alpha1, kind: PrometheusAgent, fields: *prometheus}
  - {apiVersion: v1, kind: Namespace}
  - {apiVersion: v1, kind: Pod}
  - {apiVersion: v1, kind: ReplicationController}
  - {apiVersion: apps/v1, kind: ReplicaSet}
  - {apiVersion: batch/v1, kind: CronJob}
  - {apiVersion: batch/v1, kind: Job}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role}
