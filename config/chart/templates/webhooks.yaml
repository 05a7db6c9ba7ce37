{{- /* upfront copies these webhooks to secret paths, and switches them off here by their objectSelector. Leave that unset. */}}
{{- $own := dict "mode" "converge" "group" "upfront.dev" "version" "v1alpha1" "plural" "policies, policyexceptions" }}
{{- /* Helm could not upgrade a selector that AKS has rewritten. */}}
{{- $annotations := merge (deepCopy (default dict .Values.webhookAnnotations)) (dict "admissions.enforcer/disabled" "true") }}
{{- if include "upfront.certManager" . }}
{{- /* The serving certificate's copy of the CA is not refreshed when the CA is renewed, and may expire first. */}}
{{- $source := ternary "upfront-root" "upfront" (empty .Values.certificates.issuerRef) }}
{{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace $source) }}
{{- end }}
{{- range $type, $path := dict "Mutating" "/mutate" "Validating" "/validate" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $type }}WebhookConfiguration
metadata:
  name: upfront
  labels:
    {{- include "upfront.labels" $ | nindent 4 }}
  annotations:
    {{- toYaml $annotations | nindent 4 }}
webhooks:
{{- range $name, $kind := merge (dict "Policy" $own) (include "upfront.kinds" $ | fromYaml) }}
{{- if or (eq $type "Validating") (eq $kind.mode "converge") }}
  - name: {{ lower $name }}.upfront.dev
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: upfront, namespace: {{ $.Release.Namespace }}, path: {{ $path }}}
    # No DELETE and no subresource, so an outage never holds up a deletion or a status.
    rules:
      - apiGroups: [{{ $kind.group }}]
        apiVersions: [{{ $kind.version }}]
        resources: [{{ $kind.plural }}]
        operations: [CREATE, UPDATE]
    # A finalizer must come off even while upfront is down.
    matchConditions:
      - name: not-only-finalizers
        expression: >-
          oldObject == null
          || object.metadata.?finalizers.orValue([]) == oldObject.metadata.?finalizers.orValue([])
          || object.exists(key, key != "metadata" && (!(key in oldObject) || object[key] != oldObject[key]))
          || oldObject.exists(key, !(key in object))
          || ["labels", "annotations", "generateName"].exists(key, object.metadata[?key] != oldObject.metadata[?key])
    failurePolicy: Fail
    # A refusal gives an Event.
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    {{- if eq $type "Mutating" }}
    reinvocationPolicy: IfNeeded
    {{- end }}
{{- end }}
{{- end }}
{{- if eq $type "Validating" }}
{{- with include "upfront.catalogWebhooks" $ | trim }}{{ . | nindent 2 }}{{ end }}
{{- end }}
{{- end }}
