package greptimedbstandalone

# Each provider's value of storage.type.
provider_types := {"s3": "S3", "oss": "Oss", "gcs": "Gcs", "azblob": "Azblob"}

providers_of(of) := [name | some name, _ in of.objectStorage; provider_types[name]]

chosen_providers := providers_of(spec)

has_provider if {
	overrides["storage.type"].value in provider_types
} else if {
	not overrides["storage.type"].value
	chosen_providers != []
}

# METADATA
# title: At most one object storage provider is set
# description: The database has one default store.
# custom:
#   fix: Keep one of s3, oss, gcs and azblob.
#   waivable: false
deny["one-provider"] contains {
	"path": ["spec", "objectStorage"],
	"message": sprintf("sets %s", [concat(" and ", chosen_providers)]),
	"hint": "keep one provider",
} if {
	count(chosen_providers) > 1
}

# What each type of store cannot start without.
store_keys := {"S3": ["bucket"], "Oss": ["bucket", "endpoint"], "Gcs": ["bucket"], "Azblob": ["container", "endpoint"]}

# The entry of storage.type. It is undefined for the usual complete S3 store, which needs no closer look.
store_type := effective("storage.type") if {
	has_provider
	not has_usual_store
}

has_usual_store if {
	chosen_providers == ["s3"]
	regex.match(`^[^.]+$`, spec.objectStorage.s3.bucket)
	spec.objectStorage.s3.region != ""
	object.filter(overrides, ["storage.type", "storage.bucket", "storage.region"]) == {}
}

# The further stores of spec.config, which no variable can reach.
further_stores := [entry_of({"path": ["storage", "providers", i], "value": store}) |
	is_array(user_config.storage.providers)
	file_is_read
	some i, store in user_config.storage.providers
	is_object(store)
]

# METADATA
# title: Every store has a bucket and, where it needs one, an endpoint
# description: >-
#   The database stops at start-up without them, whether the spec, spec.config or a variable selects the store.
#   This only warns if envFrom may supply the key, and of a missing S3 region, which AWS_REGION may give.
# custom:
#   fix: Set the field.
deny["provider-incomplete"] contains finding if {
	some name in store_keys[store_type.value]
	finding := absence(concat(".", ["storage", name]), store_type, sprintf("name the %s", [name]))
}

deny["provider-incomplete"] contains softened(finding, "unless the pod is given AWS_REGION") if {
	store_type.value == "S3"
	not has_region_variable
	finding := absence("storage.region", store_type, "name the region")
}

deny["provider-incomplete"] contains fault(store, sprintf("has no %s", [name]), "add it") if {
	some store in further_stores
	some name in store_keys[store.value.type]
	object.get(store.value, name, "") == ""
}

deny["provider-incomplete"] contains softened(finding, "unless the pod is given AWS_REGION") if {
	further_stores != []
	not has_region_variable
	some store in further_stores
	store.value.type == "S3"
	object.get(store.value, "region", "") == ""
	finding := fault(store, "has no region", "add it")
}

has_region_variable if spec.base.main.env[_].name in {"AWS_REGION", "AWS_DEFAULT_REGION"}

# METADATA
# title: A bucket addressed as a virtual host has no dot
# description: The name becomes part of a host name, which the store's certificate would not match.
# custom:
#   fix: Turn enableVirtualHostStyle off, or use another bucket.
deny["dotted-bucket"] contains fault(bucket, "has a dot, which enableVirtualHostStyle does not allow", hint) if {
	store_type.value == "S3"
	effective("storage.enable_virtual_host_style").value == true
	bucket := effective("storage.bucket")
	is_dotted(bucket.value)
	hint := "turn that off, or use another bucket"
}

deny["dotted-bucket"] contains fault(store, "has a dot in its bucket, and enable_virtual_host_style", hint) if {
	some store in further_stores
	store.value.type == "S3"
	store.value.enable_virtual_host_style == true
	is_dotted(store.value.bucket)
	hint := "turn that off, or use another bucket"
}

is_dotted(bucket) if {
	is_string(bucket)
	contains(bucket, ".")
}

# METADATA
# title: The cache's capacity is a size that the database reads
# description: Its units are not Kubernetes' own, and it stops at start-up on "5Gi".
# custom:
#   fix: Write the size like 5GiB.
deny["cache-capacity"] contains {
	"path": ["spec", "objectStorage", "cache", "cacheCapacity"],
	"message": sprintf("%q is not a size that the database reads", [capacity]),
	"hint": `write it like "5GiB"`,
} if {
	capacity := spec.objectStorage.cache.cacheCapacity
	capacity != ""
	has_provider
	not is_size(capacity)
	not overrides["storage.cache_capacity"]
}

warn["ignored-field"] contains {
	"path": ["spec", "objectStorage", "cache"],
	"message": "has no effect without a provider",
	"hint": "add s3, oss, gcs or azblob, or remove it",
} if {
	spec.objectStorage.cache
	not has_provider
}
