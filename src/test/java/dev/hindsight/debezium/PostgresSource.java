package dev.hindsight.debezium;

import dev.hindsight.platform.postgres.EmbeddedPostgres;
import dev.hindsight.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A PostgreSQL of its own, since logical decoding needs a setting and a role that the shared one may lack. */
final class PostgresSource implements SourceDatabase, AutoCloseable {

    private static final List<Sample> SAMPLES = Sample.table("""
            smallint      | integer   | -32768                                 | -32768
            bigint        | integer   | 9007199254740993                       | 9007199254740993
            numeric(12,2) | decimal   | -1234.56                               | -1234.56
            numeric       | decimal   | 12345678901234567890.123456789         | 12345678901234567890.123456789
            real          | decimal   | 1.5                                    | 1.5
            float8        | decimal   | 0.1                                    | 0.1
            money         | decimal   | 12.34                                  | 12.34
            boolean       | boolean   | true                                   | true
            bit(1)        | boolean   | B'1'                                   | true
            char(4)       | text      | 'Oslo'                                 | Oslo
            varchar(40)   | text      | 'Tromsø "🙂"'                          | Tromsø "🙂"
            bytea         | text      | '\\x00ff'                              | AP8=
            uuid          | text      | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
            inet          | text      | '192.0.2.1'                            | 192.0.2.1
            mood          | text      | 'calm'                                 | calm
            xml           | text      | '<a/>'                                 | <a/>
            int4range     | text      | '[1,5)'                                | [1,5)
            jsonb         | text      | '{"a": [1, null]}'                     | {"a": [1, null]}
            json          | text      | '{"b":  2}'                            | {"b":  2}
            bit(10)       | text      | B'1000000001'                          | AQI=
            point         | json      | '(1.5,2)'                              | {"srid":null,"wkb":"AQEAAAAAAAAAAAD4PwAAAAAAAABA","x":1.5,"y":2}
            interval      | text      | '1 year 2 months 3 days 04:05:06'      | P1Y2M3DT4H5M6S
            timetz        | text      | '12:30:15+00'                          | 12:30:15Z
            int[]         | json      | '{1,2}'                                | [1,2]
            text[]        | json      | '{a,b}'                                | ["a","b"]
            date          | date      | '1969-12-31'                           | 1969-12-31
            time(3)       | text      | '12:30:15.123'                         | 12:30:15.123
            time          | text      | '23:59:59.999999'                      | 23:59:59.999999
            timestamp(3)  | timestamp | '2023-07-01 14:00:00.123'              | 2023-07-01T12:00:00.123Z
            timestamp     | timestamp | '2023-01-01 14:00:00.123456'           | 2023-01-01T13:00:00.123456Z
            timestamptz   | timestamp | '2023-07-01 14:00:00.123456+05'        | 2023-07-01T09:00:00.123456Z
            """);

    private final EmbeddedPostgres server;
    private final TestDatabase login;

    PostgresSource(Path folder) throws IOException {
        // Under root, the server runs as another account.
        folder.toFile().setExecutable(true, false);
        try (EmbeddedPostgres first = EmbeddedPostgres.start(folder)) {
            String password =
                    Files.readString(folder.resolve("superuser.password")).strip();
            login = new TestDatabase(first.getJdbcUrl(), "postgres", password);
            execute("ALTER SYSTEM SET wal_level = logical");
            execute("ALTER SYSTEM SET deadlock_timeout = '20ms'");
        }
        server = EmbeddedPostgres.start(folder);
        execute("""
                CREATE TYPE mood AS ENUM ('calm');
                CREATE TABLE signals (id varchar(64) PRIMARY KEY, type varchar(32), data varchar(2048));
                CREATE TABLE audit (n serial, source text, id int, edit bigint, essay text);
                CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  INSERT INTO audit (source, id, edit, essay) VALUES (TG_TABLE_NAME, NEW.id, NEW.edit, md5(NEW.essay));
                  RETURN NULL;
                END $$""");
        for (String table : tables()) {
            execute("""
                    CREATE TABLE $table ($columns);
                    ALTER TABLE $table ALTER essay SET STORAGE EXTERNAL;
                    CREATE TRIGGER audit AFTER INSERT OR UPDATE ON $table FOR EACH ROW EXECUTE FUNCTION audit()
                    """.replace("$table", table).replace("$columns", columns("text")));
        }
        execute("ALTER TABLE whole REPLICA IDENTITY FULL");
        execute("CREATE PUBLICATION dbz_publication FOR TABLE keyed, whole, signals");
    }

    @Override
    public TestDatabase login() {
        return login;
    }

    @Override
    public List<String> tables() {
        return List.of("keyed", "whole");
    }

    @Override
    public List<Sample> samples() {
        return SAMPLES;
    }

    @Override
    public boolean logsWholeRows(String table) {
        return table.equals("whole");
    }

    @Override
    public String qualified(String table) {
        return "public." + table;
    }

    @Override
    public Map<String, String> connectorSettings(int number) {
        return Map.of(
                "connector.class",
                "io.debezium.connector.postgresql.PostgresConnector",
                "plugin.name",
                "pgoutput",
                "interval.handling.mode",
                "string",
                "slot.name",
                "slot_" + number,
                "database.dbname",
                address().getPath().substring(1));
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
