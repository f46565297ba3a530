# From the repository's root: docker build --file deploy/Dockerfile --tag tcid-exporter:0.3.0 .

FROM debian:12-slim AS build
WORKDIR /source
# Apart from the sources, so that this layer outlives a change to them.
COPY scripts scripts
RUN scripts/install-packages build package
COPY . .
RUN make package

FROM debian:12-slim
COPY --from=build /source/build/package/*.deb /tmp/
# The standalone package spares the image all of systemd.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates systemd-standalone-sysusers /tmp/*.deb \
    && rm -rf /var/lib/apt/lists/* /tmp/*.deb \
    && install -d -o 65534 -g 65534 /data \
    && install -d /drops

# By number, or Kubernetes cannot tell that it is not root.
USER 65534:65534
VOLUME /data
EXPOSE 10325
ENTRYPOINT ["tcid_exporter"]
CMD ["serve", "--web.listen-address=:10325", "--storage.path=/data", "--source=default=/drops"]
