{{- define "upfront.clusterRoleBinding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .name }}
  labels:
    {{- include "upfront.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .name }}}
subjects:
  - {kind: ServiceAccount, name: upfront, namespace: {{ .namespace }}}
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  name: upfront
  {{- include "upfront.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: upfront
  {{- include "upfront.metadata" . | nindent 2 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  # To see whether a replica of an earlier release still serves.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  # upfront-key, upfront-paths and upfront-ca. A create cannot be limited by name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [upfront-paths]
    verbs: [update]
  {{- if not (include "upfront.certManager" .) }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [upfront-ca]
    verbs: [update]
  {{- else }}
  # To say why the serving certificate has not arrived.
  - apiGroups: [cert-manager.io]
    resources: [certificates, certificaterequests]
    verbs: [list]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: upfront
  {{- include "upfront.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: upfront}
subjects:
  - {kind: ServiceAccount, name: upfront, namespace: {{ .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: upfront
  labels:
    {{- include "upfront.labels" . | nindent 4 }}
rules:
  # RBAC cannot grant key names without values. Lists and watches ask for metadata only.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [get, list, watch]
  # To publish the CA, and to switch these webhooks off in favour of their copies.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [upfront]
    verbs: [patch]
---
{{ include "upfront.clusterRoleBinding" (dict "name" "upfront" "namespace" .Release.Namespace) }}
{{- range $name, $kind := include "upfront.kinds" . | fromYaml }}
{{- $role := printf "upfront-%s" (lower $name) }}
{{- $converge := eq $kind.mode "converge" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}
  labels:
    {{- include "upfront.labels" $ | nindent 4 }}
rules:
  {{- with $kind.guard }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  {{- if $kind.makesPods }}
  # What its pods refer to.
  - apiGroups: ["", storage.k8s.io]
    resources: [configmaps, persistentvolumeclaims, nodes, storageclasses]
    verbs: [get, list, watch]
  # The kinds that have Secrets and ConfigMaps written.
  {{- range ($.Files.Get "files/catalog.yaml" | fromYaml).writers }}
  - {{ toJson . }}
  {{- end }}
  {{- end }}
  - apiGroups: [{{ $kind.group }}]
    resources: [{{ $kind.plural }}]
    verbs: [get, list, watch{{ if $converge }}, patch{{ end }}]
  {{- if $converge }}
  - apiGroups: [{{ $kind.group }}]
    resources: [{{ $kind.plural }}/status, {{ $kind.plural }}/finalizers]
    verbs: [patch, update]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  {{- toYaml $kind.converge | nindent 2 }}
  {{- if $kind.makesPods }}
  {{- include "upfront.rehearsalRules" $ | nindent 2 }}
  {{- end }}
  {{- end }}
---
{{ include "upfront.clusterRoleBinding" (dict "name" $role "namespace" $.Release.Namespace) }}
{{- if and $converge $kind.privileged }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}-privileged
  labels:
    {{- include "upfront.labels" $ | nindent 4 }}
rules:
  {{- toYaml $kind.privileged | nindent 2 }}
---
{{ include "upfront.clusterRoleBinding" (dict "name" (printf "%s-privileged" $role) "namespace" $.Release.Namespace) }}
{{- end }}
{{- end }}
