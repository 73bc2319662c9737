# Settings go in a file named .env: see docs/operating.md. Put an HTTPS proxy in front of port 8000.
x-tenfold: &tenfold
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://tenfold:${POSTGRES_PASSWORD:?set it in .env}@postgres/tenfold
    REDIS_URL: redis://redis:6379/0
    TENFOLD_SECRET_KEY: ${TENFOLD_SECRET_KEY:?set it in .env}
  volumes: [home:/var/lib/tenfold] # Compiled kernels, which would otherwise be lost with each container.
  depends_on:
    prepare: {condition: service_completed_successfully}

services:
  prepare:
    <<: *tenfold
    command: [prepare]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
  web:
    <<: *tenfold
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
  grading:
    <<: *tenfold
    command: [worker, grading]
  workbench:
    <<: *tenfold
    command: [worker, workbench]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tenfold
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tenfold]
      interval: 5s
      retries: 20
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # It holds nothing that needs keeping.

volumes:
  database:
  home:
