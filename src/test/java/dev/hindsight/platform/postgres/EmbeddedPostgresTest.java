package dev.hindsight.platform.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;

@Slow
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Checks POSIX permissions and signals")
class EmbeddedPostgresTest {

    @TempDir
    Path folder;

    @Test
    void isDurablePrivateAndNoSuperuser() throws IOException {
        Path data = Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"))
                .resolve("the user's data");
        try (var server = EmbeddedPostgres.start(data)) {
            JdbcClient sql = loginIn(data).jdbc();

            assertThat(sql.sql(
                                    "SELECT current_setting(name) FROM unnest('{fsync,listen_addresses,is_superuser}'::text[]) name")
                            .query(String.class)
                            .list())
                    .containsExactly("on", "127.0.0.1", "off");
            assertThatThrownBy(new TestDatabase(server.getJdbcUrl(), "postgres", "postgres")::connect)
                    .hasMessageContaining("password authentication failed");
            for (String secret : new String[] {"pg_service.conf", "superuser.password", "postgres", "server.log"}) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve(secret))))
                        .endsWith("------");
            }
        }
    }

    @Test
    void keepsItsDataAndWhereItCanItsPort() throws IOException {
        String url;
        try (var server = EmbeddedPostgres.start(folder)) {
            url = server.getJdbcUrl();
            remember(folder);
        }
        try (var server = EmbeddedPostgres.start(folder)) {
            assertThat(server.getJdbcUrl()).isEqualTo(url);
        }
        int port = Integer.parseInt(serviceFile(folder).getProperty("port"));
        // After a power cut, the recorded process number may be anyone's.
        Files.writeString(
                folder.resolve("postgres/postmaster.pid"),
                ProcessHandle.current().pid() + "\n");
        try (var squatter = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                var server = EmbeddedPostgres.start(folder)) {
            assertThat(server.getJdbcUrl()).doesNotContain(":" + squatter.getLocalPort());
            assertRemembers(folder);
        }
    }

    @Test
    void keepsItsLogOutsideTheDataDirectoryAndMovesAnOlderOneThere() throws IOException {
        EmbeddedPostgres.start(folder).close();
        Path log = folder.resolve("server.log");
        Path formerLog = folder.resolve("postgres/server.log");
        Files.delete(log);
        Files.writeString(formerLog, "An earlier line\n");

        EmbeddedPostgres.start(folder).close();

        assertThat(formerLog).doesNotExist();
        assertThat(log).content().containsSubsequence("An earlier line", "ready to accept connections");
    }

    @Test
    void survivesWhateverIsKilledAndServesOneServiceAtATime() throws IOException {
        Path data = folder.resolve("hindsight-data");
        try (var first = ServiceProcess.start(folder, Map.of())) {
            remember(data);
            try (var second =
                    ServiceProcess.launch(folder.resolve("second"), Map.of("hindsight.data-dir", data.toString()))) {
                assertThat(second.awaitExit()).isEqualTo(1);
                assertThat(second.log())
                        .contains("is in use by another Hindsight", "HINDSIGHT_DATA_DIR")
                        .doesNotContain("\tat ");
            }
            first.kill();
        }
        try (var next = ServiceProcess.start(folder, Map.of())) {
            assertRemembers(data);
            long killed = postmasterIn(data);
            ProcessHandle.of(killed).orElseThrow().destroyForcibly();
            await().ignoreExceptions().untilAsserted(() -> {
                assertThat(postmasterIn(data)).as(next::log).isNotEqualTo(killed);
                assertRemembers(data);
                next.api().get("/actuator/health").expect(200);
            });
        }
        assertThat(data.resolve("postgres/postmaster.pid")).doesNotExist();
        assertThat(Files.readString(folder.resolve("service.log")))
                .containsSubsequence(
                        "Graceful shutdown complete", "Shutdown completed", "Embedded PostgreSQL has stopped")
                .doesNotContain(loginIn(data).password());
    }

    @Test
    void comesBackThoughAProcessOfTheKilledServerIsStuck() throws Exception {
        try (var server = EmbeddedPostgres.start(folder)) {
            remember(folder);
            ProcessHandle killed = ProcessHandle.of(postmasterIn(folder)).orElseThrow();
            ProcessHandle stuck = killed.children().findFirst().orElseThrow();
            assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + stuck.pid())
                            .start()
                            .waitFor())
                    .isZero();
            try {
                killed.destroyForcibly();

                await().ignoreExceptions().untilAsserted(() -> {
                    assertThat(postmasterIn(folder)).isNotEqualTo(killed.pid());
                    assertThat(loginIn(folder).url()).isEqualTo(server.getJdbcUrl());
                    assertRemembers(folder);
                });
            } finally {
                stuck.destroyForcibly();
            }
        }
    }

    private static void remember(Path data) throws IOException {
        loginIn(data)
                .jdbc()
                .sql("CREATE TABLE public.memory AS SELECT 42 AS answer")
                .update();
    }

    private static void assertRemembers(Path data) throws IOException {
        assertThat(loginIn(data)
                        .jdbc()
                        .sql("SELECT answer FROM public.memory")
                        .query()
                        .singleValue())
                .isEqualTo(42);
    }

    private static long postmasterIn(Path data) throws IOException {
        return Long.parseLong(
                Files.readAllLines(data.resolve("postgres/postmaster.pid")).get(0));
    }

    /** As a user finds it. */
    private static TestDatabase loginIn(Path data) throws IOException {
        Properties login = serviceFile(data);
        return new TestDatabase(
                "jdbc:postgresql://%s:%s/%s".formatted(login.get("host"), login.get("port"), login.get("dbname")),
                login.getProperty("user"),
                login.getProperty("password"));
    }

    private static Properties serviceFile(Path data) throws IOException {
        var login = new Properties();
        login.load(new StringReader(Files.readString(data.resolve("pg_service.conf"))));
        return login;
    }
}
