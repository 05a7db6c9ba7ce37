{{/* These fail open, and are for Kubernetes' own kinds. The leader publishes those for an operator's, when its CRDs are there. */}}
{{- define "upfront.catalogWebhooks" -}}
{{- $catalog := include "upfront.catalog" . | fromYaml }}
{{- if $catalog.rules }}
- name: workloads.catalog.upfront.dev
  {{- include "upfront.catalogWebhook" (dict "namespace" .Release.Namespace "exempt" .Values.exemptNamespaces "path" "/catalog/validate") | nindent 2 }}
  rules:
    {{- range $catalog.rules }}
    - {{ toJson . }}
    {{- end }}
  matchConditions:
    {{- (.Files.Get "files/catalog.yaml" | fromYaml).matchConditions | toYaml | nindent 4 }}
{{- end }}
{{- if $catalog.inUse }}
- name: in-use.catalog.upfront.dev
  {{- include "upfront.catalogWebhook" (dict "namespace" .Release.Namespace "exempt" .Values.exemptNamespaces "path" "/catalog/in-use") | nindent 2 }}
  rules:
    - {apiGroups: [""], apiVersions: [v1], resources: [secrets, configmaps], operations: [UPDATE, DELETE]}
  matchConditions:
    # A request that only changes values never leaves the API server.
    - name: loses-a-key
      expression: >-
        object == null
        || oldObject.?data.orValue({}).exists(key, !(key in object.?data.orValue({})))
        || oldObject.?binaryData.orValue({}).exists(key, !(key in object.?binaryData.orValue({})) && !(key in object.?data.orValue({})))
    - name: not-made-by-a-controller
      expression: "!oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false))"
    - name: not-cleaning-up
      expression: >-
        !(request.userInfo.username in
        ["system:serviceaccount:kube-system:generic-garbage-collector", "system:serviceaccount:kube-system:namespace-controller"])
{{- end }}
{{- end }}

{{- define "upfront.catalogWebhook" -}}
admissionReviewVersions: [v1]
clientConfig:
  service: {name: upfront, namespace: {{ .namespace }}, path: {{ .path }}}
namespaceSelector:
  matchExpressions:
    - {key: upfront.dev/catalog, operator: NotIn, values: ["off"]}
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, {{ quote .namespace }}{{ range .exempt }}, {{ quote . }}{{ end }}]}
failurePolicy: Ignore
sideEffects: NoneOnDryRun
timeoutSeconds: 5
{{- end }}
