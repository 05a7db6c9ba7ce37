# `upfront policy pack` adds the folder's Rego files as spec.modules.
apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata:
  name: widget
spec:
  mode: enforce
  match:
    kinds:
      - {apiVersion: example.com/v1, kind: Widget}
  parameters:
    maxWorkers: 16
