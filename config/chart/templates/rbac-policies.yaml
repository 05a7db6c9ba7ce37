apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: upfront-policies
  labels:
    {{- include "upfront.labels" . | nindent 4 }}
rules:
  - apiGroups: [upfront.dev]
    resources: [policies, policyexceptions]
    verbs: [get, list, watch]
  - apiGroups: [upfront.dev]
    resources: [policies/status]
    verbs: [patch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [upfront-policies]
    verbs: [create, patch, delete]
  # For namespace selectors, and for the library's rule on missing Secrets.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [list, watch]
  {{- if .Values.audit.enabled }}
  - apiGroups: [openreports.io]
    resources: [reports, clusterreports]
    verbs: [create]
  - apiGroups: [openreports.io]
    resources: [reports, clusterreports]
    resourceNames: [upfront]
    verbs: [get, list, update, delete]
  # To repeat no Event, and to tell the owner of an object of its faults.
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [get]
  - apiGroups: [kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io, argoproj.io]
    resources: [kustomizations, helmreleases, applications]
    verbs: [list]
  {{- end }}
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  # To judge a change of scale, and to excuse in a Pod what its workload was admitted with.
  - apiGroups: [apps, batch]
    resources: [deployments, replicasets, statefulsets, daemonsets, cronjobs, jobs]
    verbs: [get]
  # To tell which claims are about to be made.
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [list, watch]
---
{{ include "upfront.clusterRoleBinding" (dict "name" "upfront-policies" "namespace" .Release.Namespace) }}
---
# The admin grants what policies read by labelling ClusterRoles.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: upfront-policy-reads
  labels:
    {{- include "upfront.labels" . | nindent 4 }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {upfront.dev/aggregate-to-policies: "true"}
---
{{ include "upfront.clusterRoleBinding" (dict "name" "upfront-policy-reads" "namespace" .Release.Namespace) }}
