apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata:
  name: claims
  annotations:
    upfront.dev/description: A PersistentVolumeClaim's StorageClass.
    upfront.dev/read-from: Kubernetes v1.34
spec:
  match:
    kinds:
      - {apiVersion: v1, kind: PersistentVolumeClaim}
