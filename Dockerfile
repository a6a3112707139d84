# Kamailio and HAProxy, for the cluster profile of docker-compose.yml.
FROM debian:12-slim AS balancers
RUN apt-get update \
    && apt-get install -y --no-install-recommends haproxy kamailio libcap2-bin \
    && setcap cap_net_bind_service=+ep /usr/sbin/haproxy \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 wozline
USER wozline

FROM python:3.11-slim-bookworm AS station
RUN apt-get update \
    && apt-get install -y --no-install-recommends espeak-ng \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 wozline \
    && install -d -o wozline -g wozline -m 700 /study \
    && install -d -m 1777 /cache
COPY requirements/station.txt /source/
RUN pip install --no-cache-dir --no-deps -r /source/station.txt
COPY pyproject.toml README.md LICENSE /source/
COPY wozline /source/wozline
RUN pip install --no-cache-dir --no-deps /source && rm -r /source

# Models are fetched and built into /cache at the first start. USER names whoever has no account here.
ENV HOME=/cache XDG_CACHE_HOME=/cache USER=wozline PYTHONUNBUFFERED=1
USER wozline
VOLUME /study /cache
HEALTHCHECK --interval=30s --timeout=30s --start-period=15m \
    CMD for role in ${ROLES:-client server console}; do wozline health /study "$role" || exit 1; done
ENTRYPOINT ["wozline"]
CMD ["serve", "/study"]
