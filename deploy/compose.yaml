# Link Desk with its own Postgres and Redis, behind a TLS proxy on the host. docs/deploy.md shows how to write .env,
# which holds the passwords and any other LINKDESK_ setting. The passwords go into URLs: use letters and digits.
name: linkdesk

services:
  linkdesk:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args: [VERSION, COMMIT]
    env_file: .env
    environment:
      LINKDESK_DATABASE_URL: postgres://linkdesk:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/linkdesk
      LINKDESK_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis:6379
      LINKDESK_BASE_URL: ${LINKDESK_BASE_URL:?set it in deploy/.env}
      LINKDESK_LISTEN: ":8080"
      LINKDESK_METRICS_LISTEN: ":9464"
      # A connection from the host arrives from the gateway. Trusting that is safe only while the port is on loopback.
      LINKDESK_TRUSTED_PROXIES: ${LINKDESK_TRUSTED_PROXIES:-${FRONT_NET:-172.29.80}.1/32}
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:9464:9464"]
    networks: [front, stores]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped
    logging: &rotated {driver: local}

  postgres:
    image: postgres:17
    # The detail of an error can quote a row, and so a destination.
    command: [postgres, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: linkdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [stores]
    shm_size: 256mb
    healthcheck:
      # Over TCP, which stays closed while the image sets up a new database.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, linkdesk]
      interval: 5s
      start_period: 60s
    stop_grace_period: 60s
    restart: unless-stopped
    logging: *rotated

  redis:
    image: redis:7
    # Nothing is saved: a projector refills Redis from the log, and an evicted link comes from Postgres.
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?set it in deploy/.env}
      - --save
      - ""
      - --maxmemory
      - ${REDIS_MEMORY:-1gb}
      - --maxmemory-policy
      - allkeys-lru
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    networks: [stores]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
    restart: unless-stopped
    logging: *rotated

networks:
  front:
    ipam:
      config:
        - subnet: ${FRONT_NET:-172.29.80}.0/24
          gateway: ${FRONT_NET:-172.29.80}.1
  stores:
    internal: true

volumes:
  postgres:
