{{- $catalog := include "upfront.catalog" . | fromYaml }}
{{- $file := .Files.Get "files/catalog.yaml" | fromYaml }}
{{- if $catalog.active }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: upfront-catalog
  labels:
    {{- include "upfront.labels" . | nindent 4 }}
rules:
  # The kinds that have Secrets and ConfigMaps written.
  {{- range $file.writers }}
  - {{ toJson . }}
  {{- end }}
  {{- range $name := $catalog.active }}
  # {{ $name }}
  {{- range (get $file.entries $name).rights }}
  - {{ toJson . }}
  {{- end }}
  {{- end }}
  {{- if $catalog.workloads }}
  # To tell a rollback from a new template.
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [list]
  {{- if $catalog.rehearsal }}
  {{- include "upfront.rehearsalRules" . | nindent 2 }}
  {{- end }}
  {{- end }}
---
{{ include "upfront.clusterRoleBinding" (dict "name" "upfront-catalog" "namespace" .Release.Namespace) }}
{{- end }}
