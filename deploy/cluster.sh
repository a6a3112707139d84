#!/bin/sh
# Prepares the cluster profile of docker-compose.yml: .env with new secrets, a folder for the study,
# and a self-signed certificate for NAME unless deploy/https.pem is there.
set -eu
name=${1:?Give the host name that browsers will open, such as: deploy/cluster.sh wozline.example.org}
cd "$(dirname "$0")/.."
if [ -e .env ]; then
    echo ".env exists, and holds the database's password. Nothing was changed." >&2
    exit 1
fi
umask 077

if [ ! -e deploy/https.pem ]; then
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 365 -subj "/CN=$name" \
        -addext "subjectAltName=DNS:$name" -keyout deploy/https.pem -out deploy/https.pem
fi
mkdir -p study
owner="$(id -u):$(id -g)"
if [ "$(id -u)" = 0 ]; then
    owner=1000:1000
    chown -R "$owner" study deploy/https.pem
fi

cat > .env <<END
COMPOSE_PROFILES=cluster
SINGLE_STATION=0
NAME=$name
STUDY=./study
OWNER=$owner

# This machine's address for calls and HTTPS, and the networks that calls may come from.
ADDRESS=127.0.0.1
CARRIERS=127.0.0.1/32

WOZLINE_SECRET=$(openssl rand -hex 24)
WOZLINE_METRICS_TOKEN=$(openssl rand -hex 24)
WOZLINE_DATABASE_PASSWORD=$(openssl rand -hex 24)
POSTGRES_PASSWORD=$(openssl rand -hex 24)
END
echo "Wrote .env. Set ADDRESS and CARRIERS in it, then run: docker compose --profile cluster up -d"
