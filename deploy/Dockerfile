# From the top of the clone:
#
#   docker build -f deploy/Dockerfile -t linkdesk \
#     --build-arg VERSION="$(deploy/version.sh)" --build-arg COMMIT="$(git rev-parse HEAD)" .

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
# The image's Go may be an older patch release than go.mod asks for.
ENV GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH VERSION COMMIT
RUN GOOS=linux GOARCH=$TARGETARCH deploy/build.sh --release /out/linkdesk

FROM alpine:3.22
RUN adduser -D -H -u 10001 linkdesk
# For an OIDC provider and for stores behind TLS. The binary carries its own time zones.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/linkdesk /usr/local/bin/
USER 10001:10001
ENV LINKDESK_LISTEN=:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s \
  CMD wget -q -Y off -O /dev/null "http://127.0.0.1:${LINKDESK_LISTEN##*:}/health" || exit 1
ENTRYPOINT ["linkdesk"]
CMD ["serve"]
