# docker compose up --wait                    Hindsight on PostgreSQL, at http://localhost:8080
# docker compose up --wait hindsight-citus    Hindsight on a Citus cluster, at http://localhost:8081
#
# Set HINDSIGHT_KEYS_ADMIN, or find the generated key with: docker compose logs | grep 'admin key'
name: hindsight

x-hindsight: &hindsight
  build: .
  restart: unless-stopped
  stop_grace_period: 1m
  volumes:
    - password:/password:ro

x-hindsight-settings: &hindsight-settings
  SPRING_DATASOURCE_USERNAME: hindsight
  SPRING_CONFIG_IMPORT: configtree:/password/
  HINDSIGHT_KEYS_ADMIN: ${HINDSIGHT_KEYS_ADMIN:-}
  HINDSIGHT_KEYS_LOADER: ${HINDSIGHT_KEYS_LOADER:-}
  HINDSIGHT_KEYS_READER: ${HINDSIGHT_KEYS_READER:-}

x-database: &database
  restart: unless-stopped
  shm_size: 1gb
  command: postgres -c shared_buffers=512MB -c max_wal_size=4GB -c max_connections=200 -c jit=off
  environment:
    POSTGRES_USER: hindsight
    POSTGRES_PASSWORD_FILE: /password/spring.datasource.password
  depends_on:
    password:
      condition: service_completed_successfully
  healthcheck:
    # Over TCP, on which the image's first, temporary server does not listen.
    test: [CMD, pg_isready, --host=127.0.0.1, --username=hindsight]
    interval: 3s
    retries: 40

x-citus: &citus
  profiles: [citus]
  image: citusdata/citus:13.2.0
  # The image is built for amd64 only, so an Arm machine must be told to emulate it.
  platform: linux/amd64

x-citus-node: &citus-node
  <<: [*database, *citus]
  # The nodes sign in to each other with PGPASSWORD.
  entrypoint: [bash, -c, 'PGPASSWORD=$$(< "$$POSTGRES_PASSWORD_FILE") exec docker-entrypoint.sh "$$@"', --]

services:
  hindsight:
    <<: *hindsight
    ports:
      - 127.0.0.1:8080:8080
    environment:
      <<: *hindsight-settings
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/hindsight
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    <<: *database
    image: postgres:18
    ports:
      - 127.0.0.1:15432:5432
    volumes:
      - password:/password:ro
      - postgres:/var/lib/postgresql

  # Makes the databases' password, once.
  password:
    image: postgres:18
    entrypoint: [bash, -euo, pipefail, -c]
    command:
      - |
        file=/password/spring.datasource.password
        [ -s "$$file" ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' > "$$file"
    volumes:
      - password:/password

  hindsight-citus:
    <<: *hindsight
    profiles: [citus]
    ports:
      - 127.0.0.1:8081:8080
    environment:
      <<: *hindsight-settings
      SPRING_DATASOURCE_URL: jdbc:postgresql://coordinator/hindsight
    depends_on:
      cluster:
        condition: service_completed_successfully

  coordinator:
    <<: *citus-node
    ports:
      - 127.0.0.1:15433:5432
    volumes:
      - password:/password:ro
      - coordinator:/var/lib/postgresql/data

  worker-1:
    <<: *citus-node
    volumes:
      - password:/password:ro
      - worker-1:/var/lib/postgresql/data

  worker-2:
    <<: *citus-node
    volumes:
      - password:/password:ro
      - worker-2:/var/lib/postgresql/data

  # Joins the workers to the coordinator. Doing so again changes nothing.
  cluster:
    <<: *citus
    entrypoint: [bash, -euc]
    command:
      - |
        PGPASSWORD=$$(< /password/spring.datasource.password) psql -h coordinator -U hindsight -v ON_ERROR_STOP=1 \
          -c "SELECT citus_set_coordinator_host('coordinator', 5432)" \
          -c "SELECT citus_add_node('worker-1', 5432)" \
          -c "SELECT citus_add_node('worker-2', 5432)"
    volumes:
      - password:/password:ro
    depends_on:
      coordinator:
        condition: service_healthy
      worker-1:
        condition: service_healthy
      worker-2:
        condition: service_healthy

volumes:
  password:
  postgres:
  coordinator:
  worker-1:
  worker-2:
