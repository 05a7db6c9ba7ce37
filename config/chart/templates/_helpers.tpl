{{/* Objects have fixed names: a cluster has one upfront. */}}

{{- define "upfront.selector" -}}
app.kubernetes.io/name: upfront
{{- end }}

{{- define "upfront.labels" -}}
{{ include "upfront.selector" . }}
app.kubernetes.io/part-of: upfront
{{- end }}

{{- define "upfront.metadata" -}}
namespace: {{ .Release.Namespace }}
labels:
  {{- include "upfront.labels" . | nindent 2 }}
{{- end }}

{{/* The kinds that are not off, each with its values and its file in files/kinds. */}}
{{- define "upfront.kinds" -}}
{{- $kinds := dict }}
{{- range $name, $values := .Values.kinds }}
{{- if has $values.mode (list "guard" "converge") }}
{{- $_ := set $kinds $name (merge ($.Files.Get (printf "files/kinds/%s.yaml" $name) | fromYaml) $values) }}
{{- end }}
{{- end }}
{{- toYaml $kinds }}
{{- end }}

{{- define "upfront.certManager" -}}
{{- if eq .Values.certificates.source "cert-manager" }}true{{ end }}
{{- end }}

{{/* With --reuse-values, crds.openReports may be absent. */}}
{{- define "upfront.openReports" -}}
{{- if and .Values.audit.enabled (dig "openReports" true .Values.crds) }}true{{ end }}
{{- end }}

{{/* The catalog's values. An upgrade with --reuse-values has none. YAML reads a bare off as false. */}}
{{- define "upfront.catalog" -}}
{{- $values := default dict .Values.catalog }}
{{- $known := (.Files.Get "files/catalog.yaml" | fromYaml).entries }}
{{- range $name, $_ := $values.entries }}
{{- if not (hasKey $known $name) }}
{{- fail (printf "catalog.entries: the catalog has no entry %q; use one of %s" $name (keys $known | sortAlpha | join ", ")) }}
{{- end }}
{{- end }}
{{- $mode := dig "mode" "warn" $values | default "off" }}
{{- $entries := dict }}
{{- $on := list }}
{{- $given := default dict $values.entries }}
{{- $rules := list }}
{{- $has := dict }}
{{- range $name, $entry := $known }}
{{- $inherited := dig (default "" $entry.partOf) $mode $given | default "off" }}
{{- $own := dig $name $inherited $given | default "off" }}
{{- if ne $own $inherited }}{{ $_ := set $entries $name $own }}{{ end }}
{{- if ne $own "off" }}
{{- $on = append $on $name }}
{{- $rules = concat $rules (default list $entry.rules) | uniq }}
{{- $has = merge $has (pick $entry "workloads" "inUse") }}
{{- end }}
{{- end }}
{{- merge $has (dict "mode" $mode "entries" $entries "active" $on "rules" $rules "rehearsal" (dig "rehearsal" true $values)) | toYaml }}
{{- end }}

{{/* The rights for dry-running a pod, which are those of the real request. */}}
{{- define "upfront.rehearsalRules" -}}
- apiGroups: [""]
  resources: [pods]
  verbs: [create, list]
# A pod's reference to its controller blocks deletion, which takes this right. It allows no change to the controller.
- apiGroups: [apps, batch]
  resources: [statefulsets/finalizers, daemonsets/finalizers, replicasets/finalizers, jobs/finalizers]
  verbs: [update]
- apiGroups: ["", scheduling.k8s.io, node.k8s.io]
  resources: [serviceaccounts, priorityclasses, runtimeclasses]
  verbs: [get]
{{- end }}

{{/* An upgrade with --reuse-values has no ports. */}}
{{- define "upfront.ports" -}}
{{- merge (deepCopy (default dict .Values.ports)) (dict "webhook" 9443 "metrics" 8080 "health" 8081) | toYaml }}
{{- end }}

{{/* Takes a word and a list, and gives the item that shares most pairs of letters with it. */}}
{{- define "upfront.nearest" -}}
{{- $word := lower (first .) }}
{{- $nearest := "" }}
{{- $best := -1 }}
{{- range $choice := last . }}
{{- $shared := 0 }}
{{- range $i := until (int (sub (len $word) 1)) }}
{{- if contains (substr $i (int (add $i 2)) $word) $choice }}{{ $shared = add1 $shared }}{{ end }}
{{- end }}
{{- $score := div (mul 1000 $shared) (add (len $word) (len $choice)) }}
{{- if gt $score $best }}{{ $best = $score }}{{ $nearest = $choice }}{{ end }}
{{- end }}
{{- $nearest }}
{{- end }}
