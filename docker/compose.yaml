# The whole site on one Docker host. Its settings go in .env beside this file, and
# docs/operators/deploying.md explains them.

x-settings: &settings
  DATABASE_URL: postgres://uno:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres/uno
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in docker/.env}@redis/0
  # A name with no value is passed on from .env. The site, the workers and the scheduler get all.
  UNO_ARENA_BOT_BASE:
  UNO_ARENA_BOT_PACKAGES:
  UNO_ARENA_CHALLENGES_PER_HOUR:
  UNO_ARENA_DEBUG:
  # Prometheus, on the stack's own network, calls the site by this name.
  UNO_ARENA_HOSTS: site,${UNO_ARENA_HOSTS:-}
  UNO_ARENA_LEASE_SECONDS:
  UNO_ARENA_LOGS_PER_MINUTE:
  UNO_ARENA_LOG_LEVEL:
  UNO_ARENA_MAIL_FROM:
  UNO_ARENA_MAIL_URL:
  UNO_ARENA_METRICS_TOKEN:
  UNO_ARENA_OIDC_CLIENT_ID:
  UNO_ARENA_OIDC_NAME:
  UNO_ARENA_OIDC_ONLY:
  UNO_ARENA_OIDC_SECRET:
  UNO_ARENA_OIDC_URL:
  UNO_ARENA_OUTPUT_DAYS:
  UNO_ARENA_POLL_SECONDS:
  UNO_ARENA_PROXIES:
  UNO_ARENA_RECORD_DAYS:
  UNO_ARENA_REVIEWS_PER_HOUR:
  UNO_ARENA_RUNTIME:
  UNO_ARENA_SANDBOX:
  UNO_ARENA_SECRET_KEY:
  UNO_ARENA_SIGNIN_ATTEMPTS:
  UNO_ARENA_SIGNUPS_PER_HOUR:
  UNO_ARENA_SPARE_SANDBOXES:
  UNO_ARENA_TABLES_PER_HOUR:
  UNO_ARENA_TRIALS_PER_HOUR:
  UNO_ARENA_UPLOADS_PER_HOUR:
  UNO_ARENA_STORAGE_MIB:
  UNO_ARENA_URL:
  UNO_ARENA_VISITOR_CPU_PERCENT:

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-app: &app
  <<: *service
  image: ${APP_IMAGE:-uno-arena}
  environment: *settings
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s

x-worker: &worker
  <<: *app
  tmpfs: [/tmp]
  # The site migrates the database as it starts.
  depends_on:
    site: {condition: service_healthy}
  healthcheck:
    test: [CMD, env, UNO_ARENA_DATA=/tmp/health, django-admin, check_worker]
    interval: 30s
    timeout: 30s
    start_period: 5m

services:
  site:
    <<: *app
    build:
      context: ..
      dockerfile: docker/app.Dockerfile
      args:
        BASE: ${PYTHON_IMAGE:-python:3.13-slim}
        BOT_PACKAGES: ${UNO_ARENA_BOT_PACKAGES:-}
    command: uno-arena serve --host 0.0.0.0 --workers 0 --no-scheduler
    ports: ["${SITE_ADDRESS:-127.0.0.1:8000}:8000"]
    # /data keeps the generated secret key. /tmp is on disk, since a restore spools there.
    volumes: ["site:/data", /tmp]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      timeout: 10s
      start_period: 2m

  worker:
    <<: *worker
    command: uno-arena worker
    # Whoever holds the socket rules the host, so a lesser user would protect nothing.
    user: root
    # On a host with SELinux, a labelled container may not open the engine's socket.
    security_opt: ["no-new-privileges:true", "label=disable"]
    volumes: ["${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock"]
    scale: ${WORKERS:-2}

  scheduler:
    <<: *worker
    command: uno-arena worker --scheduler

  postgres:
    <<: *service
    image: ${POSTGRES_IMAGE:-postgres:17}
    # A worker takes up to 10 connections, and the site and the scheduler 40. So 32 workers fit.
    command: [postgres, -c, max_connections=400]
    environment:
      # From version 18, the image would put it somewhere else, outside the volume.
      PGDATA: /var/lib/postgresql/data
      POSTGRES_USER: uno
      POSTGRES_DB: uno
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image's first start runs a passing server on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=uno]
      interval: 5s
      start_period: 1m

  # Celery's broker. The jobs are in the database, so it saves nothing.
  redis:
    <<: *service
    image: ${REDIS_IMAGE:-redis:7}
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in docker/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in docker/.env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  postgres:
  site:
