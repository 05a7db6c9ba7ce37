{{- /* The server installs its CRDs itself, since only it can see whose they are. It may never delete one. */}}
{{- if .Values.crds.install }}
{{- $names := list "policies.upfront.dev" "policyexceptions.upfront.dev" }}
{{- if include "upfront.openReports" . }}
{{- $names = concat $names (list "reports.openreports.io" "clusterreports.openreports.io") }}
{{- end }}
{{- range $kind := include "upfront.kinds" . | fromYaml }}
{{- range $plural := ternary $kind.crds list (eq $kind.mode "converge") }}
{{- $names = append $names (printf "%s.%s" $plural $kind.group) }}
{{- end }}
{{- end -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: upfront-crds
  labels:
    {{- include "upfront.labels" . | nindent 4 }}
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      {{- toYaml $names | nindent 6 }}
    verbs: [create, patch]
---
{{ include "upfront.clusterRoleBinding" (dict "name" "upfront-crds" "namespace" .Release.Namespace) }}
{{- end }}
