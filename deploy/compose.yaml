# The served mode on one Linux machine, behind the host's own Postfix and Caddy. The containers
# share the host's network and listen on loopback, on the same ports as under systemd.
name: fogpost

x-service: &service
  network_mode: host
  restart: unless-stopped
  logging:
    driver: local

x-settings: &settings
  FOGPOST_DATABASE_URL: postgresql://fogpost:${POSTGRES_PASSWORD:?set it in deploy/.env}@127.0.0.1/fogpost

x-fogpost: &fogpost
  <<: *service
  image: fogpost:local
  pull_policy: never
  env_file: .env
  environment: *settings
  volumes:
    - /etc/fogpost:/etc/fogpost:ro
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 40s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  postgres:
    <<: *service
    image: postgres:15
    command: postgres -c listen_addresses=127.0.0.1 -c max_connections=200
    environment:
      POSTGRES_USER: fogpost
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U fogpost
      interval: 5s
      retries: 20

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --bind, 127.0.0.1, --save, ""]

  migrate:
    <<: *fogpost
    build: {context: .., dockerfile: deploy/Dockerfile}
    pull_policy: build
    command: migrate
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web-1:
    <<: *fogpost
    command: web
    environment:
      <<: *settings
      FOGPOST_HTTP_BIND: 127.0.0.1:8001

  web-2:
    <<: *fogpost
    command: web
    environment:
      <<: *settings
      FOGPOST_HTTP_BIND: 127.0.0.1:8002

  worker:
    <<: *fogpost
    command: worker
    deploy: {replicas: 2}

  beat:
    <<: *fogpost
    command: beat

  mail-in:
    <<: *fogpost
    command: mail-in

volumes:
  postgres:
