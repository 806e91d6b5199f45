package dev.hindsight.platform.postgres;

import dev.hindsight.platform.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;

/** A durable PostgreSQL in a folder, on loopback, that runs until it is closed and is restarted if it dies. */
public final class EmbeddedPostgres implements JdbcConnectionDetails, Closeable {

    private static final Logger log = LoggerFactory.getLogger(EmbeddedPostgres.class);

    private final Cluster cluster;
    private final ServiceFile login;
    private final Thread watcher;
    private boolean closed;

    private EmbeddedPostgres(Cluster cluster, ServiceFile login) {
        this.cluster = cluster;
        this.login = login;
        this.watcher = Threads.repeat("postgres-watch", Duration.ofSeconds(1), this::reviveIfDead);
    }

    public static EmbeddedPostgres start(Path path) {
        try {
            DataFolder folder = DataFolder.lock(path);
            try {
                return start(folder);
            } catch (IOException | SQLException | RuntimeException failure) {
                folder.close();
                throw failure;
            }
        } catch (IOException | SQLException failure) {
            throw new FailureAnalyzedException(
                    "The embedded PostgreSQL in " + path.toAbsolutePath().normalize() + " did not start: " + failure,
                    "Mend that, set HINDSIGHT_DATA_DIR to another folder, or set SPRING_DATASOURCE_URL to a"
                            + " PostgreSQL of your own.",
                    failure);
        }
    }

    private static EmbeddedPostgres start(DataFolder folder) throws IOException, SQLException {
        Cluster cluster = Cluster.prepare(folder);
        ServiceFile login = ServiceFile.establish(folder);
        cluster.start(login.port());
        try {
            cluster.createRoleAndDatabase(login);
        } catch (IOException | SQLException failure) {
            cluster.stop();
            throw failure;
        }
        log.info("Embedded PostgreSQL is at {}; its user and password are in {}", login, folder.serviceFile());
        return new EmbeddedPostgres(cluster, login);
    }

    private synchronized void reviveIfDead() {
        try {
            if (!closed && cluster.postmaster().isEmpty()) {
                log.warn("Embedded PostgreSQL has died; starting it again");
                cluster.start(login.port());
            }
        } catch (IOException failure) {
            log.error("Embedded PostgreSQL did not start, and will be tried again: {}", failure.getMessage());
        }
    }

    @Override
    public String getJdbcUrl() {
        return login.url(ServiceFile.NAME);
    }

    @Override
    public String getUsername() {
        return ServiceFile.NAME;
    }

    @Override
    public String getPassword() {
        return login.password();
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        watcher.interrupt();
        try {
            if (cluster.postmaster().isPresent()) {
                cluster.stop();
                log.info("Embedded PostgreSQL has stopped");
            }
        } finally {
            cluster.folder().close();
        }
    }
}
