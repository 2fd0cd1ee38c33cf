# A cluster on one machine. docs/administrators/cluster.md says how to start it.
name: cies

x-cies: &cies
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 60s
  environment:
    CIES_URL: ${CIES_URL:?set it in .env to the address that people open}
    CIES_SECRET_KEY: ${CIES_SECRET_KEY:?set it in .env}
    CIES_DATABASE_URL: postgresql://cies:${DATABASE_PASSWORD:?set it in .env}@database/cies
    CIES_BROKER_URL: redis://broker/0
    CIES_STORAGE_URL: http://cies:${STORAGE_SECRET:?set it in .env}@storage:8333/cies
    CIES_EMAIL_URL: ${CIES_EMAIL_URL:-}
    CIES_EMAIL_FROM: ${CIES_EMAIL_FROM:-}
    CIES_METRICS_TOKEN: ${CIES_METRICS_TOKEN:-}
    CIES_TIME_ZONE: ${CIES_TIME_ZONE:-UTC}

services:
  web:
    <<: *cies
    command: serve --host 0.0.0.0 --no-workers
    # For a proxy on this machine, which ends TLS.
    ports: ["127.0.0.1:8000:8000"]
    volumes: [web:/data, backups:/backups]
    depends_on:
      database: {condition: service_healthy}
      storage: {condition: service_healthy}
      broker: {condition: service_started}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/readyz")
      interval: 10s
      start_period: 60s

  worker:
    <<: *cies
    command: worker
    # Against 1024 for the others, so that analysis yields to pages.
    cpu_shares: 56
    volumes: [models:/models]
    depends_on:
      web: {condition: service_healthy}

  database:
    image: postgres:15
    restart: unless-stopped
    # Each of the web server's 400 threads can hold a connection.
    command: postgres -c max_connections=500
    environment:
      POSTGRES_USER: cies
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U cies
      interval: 5s
      retries: 24

  broker:
    image: redis:7
    restart: unless-stopped
    # Its messages only wake workers, so it keeps none.
    command: [redis-server, --save, ""]

  storage:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only S3 asks for keys, so its other services stay inside the container.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -volume.max=0
      -master.volumeSizeLimitMB=1024 -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: cies
      AWS_SECRET_ACCESS_KEY: ${STORAGE_SECRET}
    volumes: [storage:/data]
    healthcheck:
      test: wget -q -O /dev/null http://127.0.0.1:8333/healthz
      interval: 5s
      retries: 24

volumes:
  backups:
  database:
  models:
  storage:
  web:
