inUse: true
