# Only v0.1.0 admits this, although the data is not on the volume. It must keep running.
apiVersion: greptime.io/v1alpha1
kind: GreptimeDBStandalone
metadata: {name: faulty}
spec:
  base: {main: {image: "greptime/greptimedb:v1.1.4"}}
  config: |
    [storage]
    data_home = "/elsewhere"
