name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The runner has Docker, so the tests take their PostgreSQL from Testcontainers.
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      # Not a service, which could not be given the options that Debezium needs.
      - name: Start MariaDB
        timeout-minutes: 5
        run: |
          docker run --detach --name mariadb --publish 127.0.0.1:3306:3306 \
            --env MARIADB_DATABASE=hindsight_test --env MARIADB_ROOT_PASSWORD=run-${{ github.run_id }} \
            mariadb:11 --log-bin=binlog --binlog-format=row --binlog-legacy-event-pos
          until docker exec mariadb healthcheck.sh --connect --innodb_initialized; do sleep 2; done
      - run: ./mvnw --batch-mode --no-transfer-progress verify -Dmaven.test.redirectTestOutputToFile=false
        env:
          HINDSIGHT_TEST_MARIADB_URL: jdbc:mariadb://127.0.0.1:3306/hindsight_test
          HINDSIGHT_TEST_MARIADB_USERNAME: root
          HINDSIGHT_TEST_MARIADB_PASSWORD: run-${{ github.run_id }}
          HINDSIGHT_TEST_REQUIRE_BROWSER: true

  compose:
    name: compose (${{ matrix.service }})
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      matrix:
        include:
          - {service: hindsight, port: 8080}
          - {service: hindsight-citus, port: 8081}
    steps:
      - uses: actions/checkout@v5
      - run: docker compose up --build --wait ${{ matrix.service }}
      - name: Declare, load and read with the generated key
        run: |
          key=$(docker compose logs ${{ matrix.service }} | grep -oP 'only this once: \K\w+')
          api() { curl --silent --show-error --fail-with-body --oauth2-bearer "$key" "$@"; }
          city=localhost:${{ matrix.port }}/api/v1/dimensions/city
          api -X PUT "$city" --json '{"key": ["id"], "columns": [{"name": "id"}, {"name": "name"}]}'
          api "$city/loads" --json '[{"id": "1", "name": "Oslo"}]'
          api "$city/members/1" | grep Oslo
      - if: failure()
        run: docker compose --profile citus logs
