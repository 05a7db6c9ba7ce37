# The chart with its default values, for use without Helm. Apply namespace.yaml first.
# It stands apart because deleting it would take the Secret upfront-key along.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - prune-guard.yaml
  - rendered.yaml
