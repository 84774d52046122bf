# gRPC code for mobile apps: `buf generate`. It needs protoc and these plugins on PATH, so delete
# the ones that your app does not use.
version: v2
inputs:
  - directory: proto
managed:
  enabled: true
  override:
    - {file_option: java_package, value: com.memoryoracle.v1}
    - {file_option: swift_prefix, value: Oracle}
plugins:
  - {protoc_builtin: java, out: generated/java, opt: lite}
  - {protoc_builtin: kotlin, out: generated/kotlin, opt: lite}
  - {local: protoc-gen-grpc-java, out: generated/java, opt: lite}
  - {local: protoc-gen-swift, out: generated/swift}
  - {local: protoc-gen-grpc-swift-2, out: generated/swift}
