# v0.1.0 listed its CRDs and its namespace here, with no annotation against pruning. Flux or Argo CD would
# delete them on an upgrade, before a new replica could add one. This refuses such a deletion.
#
# It is a webhook because that takes effect at once, and a ValidatingAdmissionPolicy up to a second later.
# Nothing is called: a condition that cannot be evaluated refuses the request, and is quoted to the requester.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: upfront-prune-guard
  annotations:
    # Within a wave, Argo CD prunes first.
    argocd.argoproj.io/sync-wave: "-1"
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/part-of: upfront
webhooks:
  - name: prune-guard.upfront.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {namespace: upfront-system, name: upfront}
    rules:
      - {operations: [DELETE], apiGroups: [apiextensions.k8s.io], apiVersions: [v1], resources: [customresourcedefinitions]}
      - {operations: [DELETE], apiGroups: [""], apiVersions: [v1], resources: [namespaces]}
    matchConditions:
      - name: is-upfronts
        expression: |-
          request.kind.kind == 'Namespace' ? oldObject.metadata.name == 'upfront-system'
            : oldObject.metadata.?labels[?'app.kubernetes.io/part-of'].orValue('') == 'upfront'
      - name: is-tracked-by-flux-or-argo-cd
        expression: |-
          oldObject.metadata.?labels[?'kustomize.toolkit.fluxcd.io/name'].hasValue() ||
          oldObject.metadata.?labels[?'app.kubernetes.io/instance'].hasValue() ||
          oldObject.metadata.?annotations[?'argocd.argoproj.io/tracking-id'].hasValue()
      - name: lacks-the-annotation
        expression: |-
          // Pruning this would lose upfront's resources or its key. Annotate it as upfront's changelog says.
          oldObject.metadata.annotations['kustomize.toolkit.fluxcd.io/prune'] == ''
