apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata:
  name: configmaps
  annotations:
    upfront.dev/description: The syntax of the documents in a ConfigMap.
    upfront.dev/read-from: Kubernetes v1.34
spec:
  match:
    kinds:
      - {apiVersion: v1, kind: ConfigMap}
