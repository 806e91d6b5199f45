package dev.hindsight.platform.postgres;

import dev.hindsight.platform.Secrets;
import java.io.IOException;
import java.io.Reader;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;

/** How to reach the embedded database. Kept as a libpq service file, which psql and pg_dump read as it is. */
record ServiceFile(int port, String password) {

    private static final String HOST = "127.0.0.1";
    /** The name of the role, and of its database. */
    static final String NAME = "hindsight";

    /** The login of the last run, on another port only if something has taken that one. */
    static ServiceFile establish(DataFolder folder) throws IOException {
        var kept = new Properties();
        if (Files.exists(folder.serviceFile())) {
            try (Reader reader = Files.newBufferedReader(folder.serviceFile())) {
                kept.load(reader);
            }
        }
        int port = Integer.parseInt(kept.getProperty("port", "" + anyPort()).strip());
        while (!isFree(port)) {
            port = anyPort();
        }
        var login = new ServiceFile(port, kept.getProperty("password", Secrets.generate()));
        folder.writePrivate(folder.serviceFile(), login.serviceFile());
        return login;
    }

    /**
     * Picks a port below the range that systems lend to outgoing connections, so that it is likely to be free next time
     * too.
     */
    private static int anyPort() {
        return ThreadLocalRandom.current().nextInt(20_000, 30_000);
    }

    private static boolean isFree(int port) throws IOException {
        try (var probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (BindException taken) {
            return false;
        }
    }

    String url(String database) {
        return "jdbc:postgresql://" + HOST + ":" + port + "/" + database;
    }

    private String serviceFile() {
        return """
                # %s
                [%s]
                host=%s
                port=%s
                dbname=%s
                user=%s
                password=%s
                """.formatted(url(NAME), NAME, HOST, port, NAME, NAME, password);
    }

    @Override
    public String toString() {
        return url(NAME);
    }
}
