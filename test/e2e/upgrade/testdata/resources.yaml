# What the release stores. Never adapt this file to a later version: its users cannot either.
apiVersion: greptime.io/v1alpha1
kind: GreptimeDBStandalone
metadata: {name: rich, labels: {team: metrics}, annotations: {note: kept}}
spec:
  base:
    labels: {team: metrics}
    annotations: {note: kept}
    main:
      image: greptime/greptimedb:v1.1.4
      resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 2Gi}}
      env: [{name: RUST_BACKTRACE, value: "1"}]
      volumeMounts: [{name: scratch, mountPath: /scratch}]
    additionalContainers: [{name: sidecar, image: "example.com/sidecar:1"}]
    initContainers: [{name: prepare, image: "example.com/prepare:1"}]
    volumes: [{name: scratch, emptyDir: {sizeLimit: 1Gi}}]
    nodeSelector: {node.ncr.com/class: touchpoint}
    tolerations: [{key: dedicated, operator: Exists}]
    securityContext: {fsGroup: 1000}
    terminationGracePeriodSeconds: 60
  mysqlPort: 3306
  service: {type: NodePort, labels: {team: metrics}, annotations: {note: kept}}
  tls: {secretName: tls}
  prometheusMonitor: {enabled: true, interval: 30s, labels: {release: prometheus}}
  datanodeStorage:
    fs: {storageSize: 2Gi, storageRetainPolicy: Retain, labels: {backup: daily}}
  wal:
    raftEngine:
      fs: {name: wal, mountPath: /wal, storageSize: 1Gi, storageRetainPolicy: Delete}
  objectStorage:
    s3: {bucket: metrics, region: eu-west-1, root: tsdb, secretName: store, endpoint: "https://s3.example.com"}
    cache:
      fs: {name: cache, mountPath: /cache, storageSize: 1Gi, storageRetainPolicy: Delete}
      cacheCapacity: 512MiB
  logging: {level: debug, format: json, filters: [mito2=info]}
  slowQuery: {enabled: true, threshold: 10s, sampleRatio: "0.5", ttl: 30d}
  tracing: {enabled: true, endpoint: "http://collector:4317", sampleRatio: "0.1"}
  config: |
    enable_telemetry = false

    [http]
    timeout = "30s"
---
apiVersion: greptime.io/v1alpha1
kind: GreptimeDBStandalone
metadata: {generateName: generated-}
spec:
  base: {main: {image: "greptime/greptimedb:v1.1.4"}}
  datanodeStorage: {fs: {useEmptyDir: true}}
  objectStorage: {azblob: {container: metrics, root: tsdb, secretName: store, endpoint: "https://blob.example.com"}}
  wal:
    kafka:
      brokerEndpoints: ["kafka:9092"]
      sasl: {type: PLAIN, secretRef: {name: login, usernameKey: username, passwordKey: password}}
---
apiVersion: lmcache.lmcache.ai/v1alpha1
kind: LMCacheEngine
metadata: {name: latest}
spec:
  l1: {sizeGB: 1}
---
apiVersion: lmcache.lmcache.ai/v1alpha1
kind: LMCacheEngine
metadata: {name: pinned}
spec:
  l1: {sizeGB: 1}
  image: {tag: v0.5.3}
---
apiVersion: lmcache.lmcache.ai/v1alpha1
kind: LMCacheEngine
metadata: {name: plain}
spec:
  l1: {sizeGB: 1}
  image: {tag: v0.5.5}
  prometheus: {enabled: false}
---
apiVersion: lmcache.lmcache.ai/v1alpha1
kind: LMCacheEngine
metadata: {name: rich}
spec:
  l1: {sizeGB: 60.5}
  image: {tag: v0.5.5, pullPolicy: Always}
  server: {port: 6555, httpPort: 8081, chunkSize: 512, maxWorkers: 4, hashAlgorithm: blake3}
  eviction: {policy: LRU, triggerWatermark: 0.9, evictionRatio: 0.1}
  prometheus: {port: 9091, serviceMonitor: {enabled: true, interval: 15s, labels: {release: prometheus}}}
  l2Backend:
    resp: {host: valkey.storage.svc, port: 6379, numWorkers: 2, authSecretRef: {name: login}}
    prefetchMaxInFlight: 4
  pd: {enforceHandshakeCompat: false}
  logLevel: DEBUG
  env: [{name: PYTHONHASHSEED, value: "0"}]
  tolerations: [{key: nvidia.com/gpu, operator: Exists}]
  volumes: [{name: scratch, emptyDir: {}}]
  volumeMounts: [{name: scratch, mountPath: /scratch}]
  podLabels: {team: serving}
  podAnnotations: {note: kept}
---
apiVersion: lmcache.lmcache.ai/v1alpha1
kind: LMCacheEngine
metadata: {name: encrypted}
spec:
  l1: {sizeGB: 1}
  image: {tag: v0.5.8}
  l2Backend:
    raw: {type: fs, config: {base_path: /tmp/cache}}
    serde: {aesgcm: {masterKeySecretRef: {name: login}, aesBits: 256}}
  coordinator: {url: "http://coordinator.serving.svc:9300"}
---
# v0.1.0 keeps its HTTP port on loopback, and v0.2.0 opens it. An upgrade must change neither.
apiVersion: lmcache.lmcache.ai/v1alpha1
kind: LMCacheEngine
metadata: {name: scraped}
spec:
  l1: {sizeGB: 1}
  image: {tag: v0.5.8}
  podAnnotations: {prometheus.io/scrape: "true"}
  l2Backend: {resp: {host: valkey.storage.svc, port: 6379, authSecretRef: {name: login}}}
---
apiVersion: cozystack.io/v1alpha1
kind: WorkloadMonitor
metadata: {name: cache, labels: {workloads.cozystack.io/resource-preset: small}}
spec: {selector: {app: cache}, kind: redis, type: primary, version: "8", replicas: 1, minReplicas: 1}
---
apiVersion: edge.ncr.com/v1alpha1
kind: Persistence
metadata: {name: journal}
spec:
  nodeSelectorTerms:
    - matchExpressions: [{key: node.ncr.com/class, operator: In, values: [touchpoint]}]
      matchFields: [{key: metadata.name, operator: NotIn, values: [node-3]}]
  nameSubstitution: $INSTANCE
  statefulSet:
    metadata: {name: journal, labels: {app: journal}, annotations: {note: kept}}
    spec:
      serviceName: journal
      replicas: 1
      selector: {matchLabels: {app: journal}}
      template:
        metadata: {labels: {app: journal}}
        spec:
          containers:
            - name: redis
              image: redis:8.2
              args: [--appenddirname, $INSTANCE]
              ports: [{name: redis, containerPort: 6379}]
              resources: {requests: {cpu: 100m, memory: 128Mi}}
              volumeMounts: [{name: data, mountPath: /data}]
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
# Its access checks were its author's, so it would stall for good if its stamp did not hold.
apiVersion: core.kappital.io/v1alpha1
kind: ServicePackage
metadata: {generateName: beacon-, namespace: kappital-system}
spec: {serviceID: beacon-1, name: beacon, version: 1.0.0, resources: $PAYLOAD}
