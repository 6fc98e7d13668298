# From the repository's root:  docker build -f deploy/docker/Dockerfile -t benchwatch:0.2.0 .
FROM debian:12 AS build
WORKDIR /source
COPY tools/install-packages tools/
RUN tools/install-packages build package
COPY . .
RUN cmake --preset release -DBENCHWATCH_TESTS=OFF \
    && cmake --build --preset release \
    && deploy/build-clients \
    && deploy/debian/build-package

FROM debian:12-slim
# The user has a fixed number, which volumes and Kubernetes rely on. curl is for health checks.
RUN --mount=from=build,source=/source/dist,target=/dist \
    groupadd --gid 7460 benchwatch \
    && useradd --uid 7460 --gid 7460 --home-dir /var/lib/benchwatch benchwatch \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends curl /dist/*.deb \
    && rm -rf /var/lib/apt/lists/* /var/lib/postgresql/*
USER 7460:7460
EXPOSE 7460 7461
ENTRYPOINT ["benchwatchd", "--listen=0.0.0.0:7460", "--http=0.0.0.0:7461"]
CMD ["--config=/etc/benchwatch/benchwatchd.toml"]
