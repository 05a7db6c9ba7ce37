apiVersion: v1
kind: Secret
metadata:
  name: valkey-login
stringData:
  username: cache
  password: example-password
---
apiVersion: v1
kind: Secret
metadata:
  name: kv-master-key
stringData:
  master: example-key-example-key-example!
---
apiVersion: v1
kind: Secret
metadata:
  name: kv-api-key
stringData:
  key: example-api-key
---
apiVersion: lmcache.lmcache.ai/v1alpha1
kind: LMCacheEngine
metadata:
  name: kv
spec:
  l1:
    sizeGB: 60
  image:
    tag: v0.5.8
  server:
    maxWorkers: 4
  prometheus:
    serviceMonitor:
      enabled: true
      labels: {release: prometheus}
  l2Backend:
    resp:
      host: valkey.storage.svc
      port: 6379
      authSecretRef: {name: valkey-login}
    serde:
      aesgcm:
        masterKeySecretRef: {name: kv-master-key}
        aesBits: 256
  coordinator:
    url: http://coordinator.serving.svc:9300
  pd:
    enforceHandshakeCompat: false
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists}
  env:
    - {name: PYTHONHASHSEED, value: "0"}
    # Prometheus and the coordinator need the HTTP port, which would serve the password to anyone without this key.
    - name: LMCACHE_API_KEY
      valueFrom:
        secretKeyRef: {name: kv-api-key, key: key}
