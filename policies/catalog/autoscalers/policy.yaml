apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata:
  name: autoscalers
  annotations:
    upfront.dev/description: A HorizontalPodAutoscaler's target, and the requests that it scales by.
    upfront.dev/read-from: Kubernetes v1.34
spec:
  match:
    kinds:
      - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler}
      - {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler}
