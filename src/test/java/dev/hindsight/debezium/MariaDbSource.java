package dev.hindsight.debezium;

import dev.hindsight.platform.Secrets;
import dev.hindsight.testing.TestDatabase;
import java.util.List;
import java.util.Map;

/** A new database on the MariaDB that the environment names. */
final class MariaDbSource implements SourceDatabase, AutoCloseable {

    private static final List<Sample> SAMPLES = Sample.table("""
            tinyint         | integer   | -128                         | -128
            int unsigned    | integer   | 4294967295                   | 4294967295
            bigint          | integer   | 9007199254740993             | 9007199254740993
            bigint unsigned | decimal   | 18446744073709551615         | 18446744073709551615
            bit(10)         | text      | b'1000000001'                | AQI=
            point           | json      | point(1.5, 2)                | {"srid":null,"wkb":"AQEAAAAAAAAAAAD4PwAAAAAAAABA","x":1.5,"y":2}
            decimal(30,9)   | decimal   | -12345678901234567890.123456789 | -12345678901234567890.123456789
            float           | decimal   | 1.5                          | 1.5
            double          | decimal   | 0.1                          | 0.1
            boolean         | boolean   | true                         | true
            bit(1)          | boolean   | b'1'                         | true
            char(4)         | text      | 'Oslo'                       | Oslo
            varchar(40)     | text      | 'Tromsø "🙂"'                | Tromsø "🙂"
            varbinary(4)    | text      | x'00ff'                      | AP8=
            blob            | text      | x'00ff'                      | AP8=
            enum('a','b')   | text      | 'b'                          | b
            set('a','b')    | text      | 'a,b'                        | a,b
            json            | text      | '{"a": [1, null]}'           | {"a": [1, null]}
            year            | integer   | 2023                         | 2023
            date            | date      | '1969-12-31'                 | 1969-12-31
            time(6)         | text      | '23:59:59.999999'            | 23:59:59.999999
            datetime        | timestamp | '2023-07-01 14:00:00'        | 2023-07-01T12:00:00Z
            datetime(6)     | timestamp | '2023-01-01 14:00:00.123456' | 2023-01-01T13:00:00.123456Z
            timestamp(6) NULL | timestamp | from_unixtime(1688202000.123456) | 2023-07-01T09:00:00.123456Z
            """);

    private final String name = "hindsight_" + Secrets.generate().substring(0, 12);
    private final TestDatabase login;

    /** Skips the test if there is none. */
    MariaDbSource() {
        TestDatabase server = TestDatabase.mariaDb();
        server.jdbc().sql("CREATE DATABASE " + name + " CHARACTER SET utf8mb4").update();
        login = server.named(name);
        execute("CREATE TABLE signals (id varchar(64) PRIMARY KEY, type varchar(32), data varchar(2048))");
        execute("CREATE TABLE audit (n serial, source text, id int, edit bigint, essay text)");
        execute("CREATE TABLE whole (" + columns("longtext") + ")");
        for (String change : List.of("INSERT", "UPDATE")) {
            execute("""
                    CREATE TRIGGER audit_%1$s AFTER %1$s ON whole FOR EACH ROW
                    INSERT INTO audit (source, id, edit, essay) VALUES ('whole', NEW.id, NEW.edit, md5(NEW.essay))
                    """.formatted(change));
        }
    }

    @Override
    public TestDatabase login() {
        return login;
    }

    @Override
    public List<String> tables() {
        return List.of("whole");
    }

    @Override
    public List<Sample> samples() {
        return SAMPLES;
    }

    @Override
    public boolean logsWholeRows(String table) {
        return true;
    }

    @Override
    public String qualified(String table) {
        return name + "." + table;
    }

    @Override
    public Map<String, String> connectorSettings(int number) {
        return Map.of(
                "connector.class",
                "io.debezium.connector.mariadb.MariaDbConnector",
                "database.server.id",
                String.valueOf(100 + number),
                "bigint.unsigned.handling.mode",
                "precise",
                "database.include.list",
                name,
                "schema.history.internal",
                "io.debezium.relational.history.MemorySchemaHistory");
    }

    @Override
    public void close() {
        execute("DROP DATABASE " + name);
    }
}
