# docker compose up --build --detach --scale worker=4
# docker compose exec api cat /secrets/token      prints the administrator's token
#
# The first start draws the database's password and that token at random, into the `secrets` volume.

x-tunebase: &tunebase
  build: .
  init: true
  volumes:
    - secrets:/secrets:ro
  environment:
    TUNEBASE_DATABASE_URL: postgresql://tunebase@database/tunebase
    PGPASSFILE: /secrets/pgpass
    # Containers of one host are one machine, whatever their host names.
    TUNEBASE_MACHINE: ${TUNEBASE_MACHINE:-compose}

x-once: &once
  <<: *tunebase
  volumes:
    - secrets:/secrets
  healthcheck:
    disable: true

services:
  password:
    <<: *once
    command:
      - sh
      - -ec
      - |
        umask 077
        cd /secrets
        test -s password || python -c "import secrets; print(secrets.token_hex(32))" > password
        echo "*:*:*:tunebase:$$(cat password)" > pgpass

  database:
    image: postgres:17
    restart: unless-stopped
    depends_on:
      password:
        condition: service_completed_successfully
    environment:
      POSTGRES_USER: tunebase
      POSTGRES_PASSWORD_FILE: /secrets/password
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tunebase]
      interval: 2s
      retries: 30

  token:
    <<: *once
    depends_on:
      database:
        condition: service_healthy
    command:
      - sh
      - -ec
      - |
        umask 077
        cd /secrets
        test -s token || tunebase token create first --role admin > token

  api:
    <<: *tunebase
    restart: unless-stopped
    depends_on:
      token:
        condition: service_completed_successfully
    command: [tunebase, serve, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    stop_grace_period: 30s

  worker:
    <<: *tunebase
    restart: unless-stopped
    depends_on:
      token:
        condition: service_completed_successfully
    command: [tunebase, worker]
    healthcheck:
      disable: true

volumes:
  database:
  secrets:
