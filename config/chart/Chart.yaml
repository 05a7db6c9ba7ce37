apiVersion: v2
name: upfront
description: What is admitted converges; what cannot is refused at once, with every fault, its field and its fix.
type: application
version: 0.3.0
appVersion: v0.3.0
kubeVersion: ">=1.30.0-0"
