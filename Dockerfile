# docs/operating.md says how to run this image. The tag is the toolchain of go.mod.
FROM golang:1.27.3 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The release tool gives the same static binary as a release has, and the licences that must go with it.
ARG out=/out
RUN go run ./internal/release -targets "linux/$(go env GOARCH)" -out "$out" && \
    tar -xzf "$out"/*.tar.gz -C "$out" --strip-components=1 && \
    mkdir "$out/data"

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/boardd /usr/local/bin/
COPY --from=build /out/LICENSE /out/NOTICES /usr/share/doc/boardd/
# A new volume takes its owner from this folder.
COPY --from=build --chown=65532:65532 /out/data /var/lib/boardd
USER 65532:65532
# The server refuses these addresses until it is given a token.
# XDG_DATA_HOME only moves the default folder. BOARDD_DATA would be refused beside BOARDD_POSTGRES.
ENV PATH=/usr/local/bin XDG_DATA_HOME=/var/lib BOARDD_GRPC=:7064 BOARDD_HTTP=:8064
VOLUME /var/lib/boardd
EXPOSE 7064 8064
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["boardd", "health"]
ENTRYPOINT ["boardd"]
