version: v2
clean: true
plugins:
  - local: protoc-gen-es
    out: gen
    opt: [target=ts, import_extension=js]
