{{- $ports := include "upfront.ports" . | fromYaml -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: upfront
  {{- include "upfront.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if and .Values.hostNetwork (gt (int .Values.replicas) 1) }}
    # A new pod may find its ports free only on the node that an old one leaves.
    rollingUpdate: {maxUnavailable: 1, maxSurge: 1}
    {{- else }}
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels:
      {{- include "upfront.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- /* The webhooks move to their secret paths once every replica has this label. */}}
        {{- merge (dict "upfront.dev/secret-paths" "true") (include "upfront.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: upfront
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 30 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "upfront.selector" $ | nindent 14 }}
        {{- end }}
      {{- range $field, $value := dict "priorityClassName" .Values.priorityClassName "nodeSelector" .Values.nodeSelector "affinity" .Values.affinity "tolerations" .Values.tolerations "imagePullSecrets" .Values.image.pullSecrets }}
      {{- with $value }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      containers:
        - name: upfront
          image: {{ printf "%s:%s" .Values.image.repository (default .Chart.AppVersion .Values.image.tag) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --namespace={{ .Release.Namespace }}
            - --log-level={{ .Values.logLevel }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}s
            {{- range $name, $port := $ports }}
            - --{{ $name }}-address=:{{ $port }}
            {{- end }}
            {{- range .Values.exemptNamespaces }}
            - --exempt-namespace={{ . }}
            {{- end }}
            {{- range $name, $kind := include "upfront.kinds" . | fromYaml }}
            - --mode={{ $name }}={{ $kind.mode }}
            {{- if and $kind.takeover (eq $kind.mode "converge") }}
            - --takeover={{ $name }}
            {{- end }}
            {{- end }}
            - --install-crds={{ .Values.crds.install }}
            - --install-openreports={{ not (empty (include "upfront.openReports" .)) }}
            {{- with include "upfront.catalog" . | fromYaml }}
            - --catalog={{ .mode }}
            {{- range $name, $mode := .entries }}
            - --catalog-entry={{ $name }}={{ $mode }}
            {{- end }}
            - --catalog-rehearsal={{ .rehearsal }}
            {{- end }}
            {{- range $rule, $effect := dig "rules" dict (default dict .Values.catalog) }}
            - --catalog-rule={{ $rule }}={{ default "off" $effect }}
            {{- end }}
            - --audit-interval={{ ternary .Values.audit.interval "0" .Values.audit.enabled }}
            - --audit-event-delay={{ default "1m" .Values.audit.eventDelay }}
            {{- range .Values.policies.clusterKinds }}
            - --policy-cluster-kind={{ . }}
            {{- end }}
            {{- if include "upfront.certManager" . }}
            - --tls-secret=upfront-tls
            {{- else }}
            - --ca-validity={{ .Values.certificates.caValidity }}
            - --certificate-validity={{ .Values.certificates.validity }}
            {{- end }}
            {{- if .Values.clientAuth.caConfigMap }}
            - --client-ca-file=/etc/upfront/client-ca/ca.crt
            {{- end }}
            {{- range .Values.clientAuth.names }}
            - {{ printf "--client-name=%s" . | quote }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- if dig "limits" "memory" "" (default dict .Values.resources) }}
          env:
            - name: MEMORY_LIMIT_BYTES
              valueFrom:
                resourceFieldRef: {resource: limits.memory}
          {{- end }}
          ports:
            - {name: webhook, containerPort: {{ $ports.webhook }}}
            - {name: metrics, containerPort: {{ $ports.metrics }}}
            - {name: health, containerPort: {{ $ports.health }}}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- with .Values.clientAuth.caConfigMap }}
          volumeMounts:
            - {name: client-ca, mountPath: /etc/upfront/client-ca, readOnly: true}
      volumes:
        - name: client-ca
          configMap: {name: {{ quote . }}}
          {{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: upfront
  {{- include "upfront.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "upfront.selector" . | nindent 6 }}
{{- end }}
