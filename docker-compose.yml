# Team mode. Put POSTGRES_PASSWORD in .env, then: docker compose up -d --scale worker=2
name: intan

x-intan: &intan
  build: .
  init: true
  env_file: .env
  environment:
    INTAN_DATABASE_URL: postgresql://intan@postgres:5432/intan
    INTAN_BROKER_URL: redis://redis:6379/0
    # Apart from the URL, so that the password may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-after-migration: &after-migration
  migrate:
    condition: service_completed_successfully
  redis:
    condition: service_healthy

services:
  migrate:
    <<: *intan
    command: [intan, migrate]
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *intan
    command: [intan, serve, --host, 0.0.0.0, --port, "8000"]
    depends_on: *after-migration
    restart: unless-stopped
    ports: ["${INTAN_PUBLISH:-127.0.0.1:8000}:8000"]
    volumes: ["web-cache:/var/lib/intan"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *intan
    command: [intan, worker]
    depends_on: *after-migration
    restart: unless-stopped
    volumes: [/var/lib/intan]

  postgres:
    image: postgres:17
    user: postgres
    # docs/operating.md says how many the workers need.
    command: [postgres, -c, "max_connections=${POSTGRES_CONNECTIONS:-500}"]
    restart: unless-stopped
    environment:
      POSTGRES_USER: intan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, intan]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:8
    user: redis
    # It carries only wake-ups, so it keeps nothing.
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  database:
  web-cache:
