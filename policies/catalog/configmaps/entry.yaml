partOf: workloads
# Leader election may write a ConfigMap's other annotations every few seconds.
changes:
  ConfigMap: [data, 'metadata.annotations["upfront.dev/formats"]']
