# docker compose up                      one station, on SQLite
# deploy/cluster.sh NAME; docker compose --profile cluster up
#                                        two clients and two servers behind balancers, PostgreSQL and HTTPS
# docs/deployment.md explains both. SIP needs callers' true addresses and a range of ports for audio,
# so the services use the host's network.

x-service: &service
  network_mode: host
  user: ${OWNER:-1000:1000}
  init: true
  restart: unless-stopped
  logging:
    driver: local

x-wozline: &wozline
  <<: *service
  image: wozline
  pull_policy: never
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 16m  # the longest call, and a minute
  volumes:
    - ${STUDY:-study}:/study
    - cache:/cache

x-role: &role
  <<: *wozline
  profiles: [cluster]
  depends_on:
    init:
      condition: service_completed_successfully
    postgresql:
      condition: service_healthy

x-balancer: &balancer
  <<: *service
  profiles: [cluster]
  build:
    context: .
    target: balancers

x-settings: &settings
  WOZLINE_LOG: json
  WOZLINE_SECRET: ${WOZLINE_SECRET:-}
  WOZLINE_TWILIO_TOKEN: ${WOZLINE_TWILIO_TOKEN:-}
  WOZLINE_METRICS_TOKEN: ${WOZLINE_METRICS_TOKEN:-}
  WOZLINE_ALARM_WEBHOOK: ${WOZLINE_ALARM_WEBHOOK:-}
  WOZLINE_TRANSLATION_KEY: ${WOZLINE_TRANSLATION_KEY:-}

x-cluster-settings: &cluster-settings
  <<: *settings
  WOZLINE_DATABASE_URL: postgresql://wozline@${PRIVATE_ADDRESS:-127.0.0.1}:5439/wozline
  WOZLINE_DATABASE_PASSWORD: ${WOZLINE_DATABASE_PASSWORD:-}
  WOZLINE_SERVER_HOST: ${PRIVATE_ADDRESS:-127.0.0.1}
  WOZLINE_SERVER_PORT: "8765"
  WOZLINE_CONSOLE_HOST: ${PRIVATE_ADDRESS:-127.0.0.1}
  WOZLINE_CONSOLE_PORT: "8080"
  WOZLINE_CONSOLE_PUBLIC_URL: https://${NAME:-localhost}:8443
  WOZLINE_PHONE_HOST: 127.0.0.1
  WOZLINE_PHONE_PUBLIC_URL: https://${NAME:-localhost}
  WOZLINE_SIP_HOST: ${ADDRESS:-127.0.0.1}
  WOZLINE_SIP_PORT: "5060"
  WOZLINE_SIP_ALLOW: ${ADDRESS:-127.0.0.1}
  WOZLINE_SIP_MEDIA_ADDRESS: ${PUBLIC_ADDRESS:-}

x-client-settings: &client-settings
  <<: *cluster-settings
  ROLES: client

x-server-settings: &server-settings
  <<: *cluster-settings
  ROLES: server
  WOZLINE_SERVER_HOST: 127.0.0.1
  WOZLINE_RECOGNITION_THREADS: ${SERVER_THREADS:-}

services:
  # Builds the image, and writes the starter study unless there is one.
  init:
    <<: *wozline
    pull_policy: build
    build:
      context: .
      target: station
    restart: "no"
    entrypoint: [sh, -c, "test -e /study/study.toml || wozline init /study"]

  station:
    <<: *wozline
    command: [serve, /study]
    environment:
      <<: *settings
      WOZLINE_SIP_PASSWORD: ${WOZLINE_SIP_PASSWORD:-}
    deploy:
      replicas: ${SINGLE_STATION:-1}
    depends_on:
      init:
        condition: service_completed_successfully

  client-1:
    <<: *role
    command: [client, /study]
    environment:
      <<: *client-settings
      WOZLINE_SIP_PORT: "5072"
      WOZLINE_SIP_RTP_PORTS: 10000,14999
      WOZLINE_PHONE_PORT: "8081"

  client-2:
    <<: *role
    command: [client, /study]
    environment:
      <<: *client-settings
      WOZLINE_SIP_PORT: "5074"
      WOZLINE_SIP_RTP_PORTS: 15000,19999
      WOZLINE_PHONE_PORT: "8082"

  server-1:
    <<: *role
    command: [server, /study]
    environment:
      <<: *server-settings
      WOZLINE_SERVER_PORT: "8771"

  server-2:
    <<: *role
    command: [server, /study]
    environment:
      <<: *server-settings
      WOZLINE_SERVER_PORT: "8772"

  console:
    <<: *role
    command: [console, /study]
    environment:
      <<: *cluster-settings
      ROLES: console

  kamailio:
    <<: *balancer
    command: [/deploy/kamailio.sh]
    volumes:
      - ./deploy:/deploy:ro
    environment:
      ADDRESS: ${ADDRESS:-127.0.0.1}
      PUBLIC_ADDRESS: ${PUBLIC_ADDRESS:-}
      PORT: "5060"
      INNER_PORT: "5070"
      CARRIERS: ${CARRIERS:-127.0.0.1/32}
      CLIENTS: ${ADDRESS:-127.0.0.1}:5072,${ADDRESS:-127.0.0.1}:5074,${MORE_CLIENTS:-}
    healthcheck:
      test: [CMD, kamcmd, -s, "unix:/tmp/kamailio_ctl", core.uptime]

  haproxy:
    <<: *balancer
    command: [haproxy, -db, -f, /deploy/haproxy.cfg]
    volumes:
      - ./deploy:/deploy:ro
    environment:
      ADDRESS: ${ADDRESS:-127.0.0.1}
      PRIVATE_ADDRESS: ${PRIVATE_ADDRESS:-127.0.0.1}
      CERTIFICATE: /deploy/https.pem
    healthcheck:
      test: [CMD, bash, -c, "exec 3<> /dev/tcp/${ADDRESS:-127.0.0.1}/8443"]

  postgresql:
    image: postgres:17
    profiles: [cluster]
    user: postgres
    restart: unless-stopped
    command: [postgres, --max_connections=200]
    ports:
      - ${PRIVATE_ADDRESS:-127.0.0.1}:5439:5432
    volumes:
      - postgresql:/var/lib/postgresql/data
      - ./deploy/postgresql.sql:/docker-entrypoint-initdb.d/wozline.sql:ro
    # It does not start without them.
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
      WOZLINE_DATABASE_PASSWORD: ${WOZLINE_DATABASE_PASSWORD:-}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 5s
      start_period: 1m

volumes:
  study:
  cache:
  postgresql:
