# docker build -t pagedrain .
# docker run --rm pagedrain demo
# docker compose up -d
ARG GO_IMAGE=golang:1.26-bookworm
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The build sees no .git, so without this the version is "dev".
ARG VERSION=
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w -X github.com/pagedrain/pagedrain/internal/system/version.given=${VERSION}" -o /out/ ./cmd/...

FROM ${BASE_IMAGE}
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ca-certificates chromium-headless-shell fonts-liberation sqlite3 tini tzdata \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --create-home pagedrain \
 && install -d -o pagedrain -g pagedrain /data /profiles
COPY --from=build /out/ /usr/local/bin/

# Chrome's sandbox needs user namespaces, which containers deny by default.
ENV PAGEDRAIN_DB=/data/pagedrain.db \
    PAGEDRAIN_PROFILES=/profiles \
    PAGEDRAIN_NO_SANDBOX=true
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8473
HEALTHCHECK --interval=30s --timeout=10s --start-period=20s CMD ["pagedrain", "health"]

# tini reaps the processes that Chrome leaves behind, and passes signals on.
ENTRYPOINT ["tini", "--", "pagedrain"]
CMD ["serve"]
