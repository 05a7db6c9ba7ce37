{{- /* What the schema cannot say. Most would stop every replica, with the webhooks in place. */}}
{{- if and .Values.clientAuth.names (not .Values.clientAuth.caConfigMap) }}
{{- fail "clientAuth.names needs clientAuth.caConfigMap" }}
{{- end }}

{{- $rules := (.Files.Get "files/catalog.yaml" | fromYaml).ruleIDs }}
{{- range $rule, $_ := dig "rules" dict (default dict .Values.catalog) }}
{{- if not (has $rule $rules) }}
{{- fail (printf "catalog.rules: the catalog has no rule %q; the nearest is %q" $rule (include "upfront.nearest" (list $rule $rules))) }}
{{- end }}
{{- end }}

{{- $certificates := .Values.certificates }}
{{- if and $certificates.issuerRef (not (include "upfront.certManager" .)) }}
{{- fail "certificates.issuerRef needs certificates.source=cert-manager" }}
{{- end }}
{{- $start := toDate "2006-01-02" "2000-01-01" }}
{{- $ca := mustDateModify $certificates.caValidity $start }}
{{- $leaf := mustDateModify $certificates.validity $start }}
{{- if or (and ($ca.Before $leaf) (not $certificates.issuerRef)) ($leaf.Equal $start) }}
{{- fail "certificates.validity must be above zero, and certificates.caValidity no shorter" }}
{{- end }}
{{- if include "upfront.certManager" . }}
{{- if $leaf.Before (mustDateModify "1h" $start) }}
{{- fail "certificates.validity must be 1h or more, or cert-manager will not issue the certificate" }}
{{- end }}
{{- else if or ($leaf.Before (mustDateModify "10s" $start)) ($ca.Before (mustDateModify "30s" $start)) }}
{{- fail "certificates.validity must be 10s or more and certificates.caValidity 30s or more, or they would expire before they are replaced" }}
{{- end }}

{{- $ports := include "upfront.ports" . | fromYaml }}
{{- if ne (len (values $ports | uniq)) (len $ports) }}
{{- fail "ports.webhook, ports.metrics and ports.health must differ" }}
{{- end }}
{{- if .Values.hostNetwork }}
{{- range $name, $port := $ports }}
{{- if eq (int $port) 10250 }}
{{- fail (printf "ports.%s: with hostNetwork, 10250 is the kubelet's port; choose another" $name) }}
{{- end }}
{{- end }}
{{- $label := "pod-security.kubernetes.io/enforce" }}
{{- $level := dig "metadata" "labels" $label "privileged" (lookup "v1" "Namespace" "" .Release.Namespace) }}
{{- if ne $level "privileged" }}
{{- fail (printf "hostNetwork: the namespace %s enforces the Pod Security level %s, which forbids it; label the namespace %s=privileged" .Release.Namespace $level $label) }}
{{- end }}
{{- end }}

{{- /* The server would only guard such a kind. Where Helm sees the cluster, it can say so at once. */}}
{{- range $name, $kind := include "upfront.kinds" . | fromYaml }}
{{- range $plural := ternary $kind.crds list (and (eq $kind.mode "converge") (not $kind.takeover)) }}
{{- $crd := printf "%s.%s" $plural $kind.group }}
{{- $live := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $crd }}
{{- if and $live (ne (dig "metadata" "labels" "app.kubernetes.io/part-of" "" $live) "upfront") }}
{{- fail (printf "the CRD %s belongs to another operator, and replacing it may drop stored fields. Set kinds.%s.mode=guard to run in front of that operator, or read docs/guides/takeover.md and set kinds.%s.takeover=true" $crd $name $name) }}
{{- end }}
{{- end }}
{{- end }}
