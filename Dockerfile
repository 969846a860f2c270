# docker build -t fleetpathd .
# docker run -d --name fleetpathd -p 127.0.0.1:8080:8080 -v fleetpath:/data fleetpathd
# curl -H "Authorization: Bearer $(docker exec fleetpathd cat /data/token)" localhost:8080/v1

FROM docker.io/library/debian:bookworm-slim AS build
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /src
COPY scripts/packages.sh scripts/
RUN source scripts/packages.sh && need_packages "${BUILD_PACKAGES[@]}"
COPY . .
RUN make -s -j"$(nproc)" build/fleetpathd && install -s build/fleetpathd /fleetpathd
# The image gets the packages that own the libraries which the program links.
RUN objdump -p /fleetpathd | awk '$1 == "NEEDED" { print "*/" $2 }' | xargs dpkg-query --search | \
    cut -d: -f1 | sort -u >/runtime-packages

FROM docker.io/library/debian:bookworm-slim
COPY --from=build /runtime-packages /usr/local/share/fleetpathd/
RUN apt-get update -qq \
    && xargs -a /usr/local/share/fleetpathd/runtime-packages apt-get install -y -qq --no-install-recommends \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin fleetpath \
    && install -d -o fleetpath -g fleetpath -m 700 /data
COPY --from=build /fleetpathd /usr/local/bin/
USER 10001:10001
# A missing library fails the build, and not the first start.
RUN ["fleetpathd", "--version"]

ENV FLEETPATH_LISTEN=0.0.0.0:8080 FLEETPATH_DATA_DIR=/data
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/${FLEETPATH_LISTEN##*:} && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [[ $status == 200 ]]"]
ENTRYPOINT ["fleetpathd"]
