package dev.hindsight.source;

import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.Map;

/** Two instances on one database, which know the same connections. */
public final class Services {

    static final String SECRET = "s3cr3t-Pw";

    /** Accepts connections, and never answers. */
    private static final ServerSocket SILENT = listen();

    public static final TestService PATIENT = start(TestDatabase.fresh(), Map.of());
    public static final TestService IMPATIENT = start(
            PATIENT.database(),
            Map.of(
                    "hindsight.sources.connect-timeout", "2s",
                    "hindsight.sources.stall-timeout", "2s",
                    "hindsight.sources.query-timeout", "3s"));

    private Services() {}

    private static TestService start(TestDatabase database, Map<String, String> more) {
        var settings = new HashMap<>(more);
        settings.putAll(Connected.settings());
        String silent = "127.0.0.1:" + SILENT.getLocalPort();
        Map.of(
                        "silent-postgres", "jdbc:postgresql://" + silent + "/x?password=" + SECRET,
                        "silent-mariadb", "jdbc:mariadb://" + silent + "/x?user=me&password=" + SECRET,
                        "silent-sqlserver", "jdbc:sqlserver://" + silent + ";user=me;password={" + SECRET + "}",
                        "no-slash", "jdbc:postgresql://" + silent + "?password=" + SECRET,
                        "no-slashes", "jdbc:mariadb:" + silent + "/x?password=" + SECRET,
                        "login-first", "jdbc:mysql://me:" + SECRET + "@" + silent + "/x",
                        "bad-login",
                                Origin.POSTGRES.database().url().split("\\?", -1)[0] + "?user=me&password=" + SECRET,
                        "no-driver", "jdbc:oracle:thin:me/" + SECRET + "@" + silent)
                .forEach((id, url) -> settings.put("hindsight.connections." + id + ".url", url));
        return TestService.start(database, settings);
    }

    private static ServerSocket listen() {
        try {
            return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Apart, so that asking for the settings starts nothing. */
    static final class Connected {

        private Connected() {}

        static Map<String, String> settings() {
            var settings = new HashMap<>(
                    Map.of("hindsight.sources.poll-interval", "100ms", "hindsight.sources.retry-delay", "200ms"));
            settings.putAll(Origin.POSTGRES.database().asConnection(Origin.POSTGRES.id()));
            settings.putAll(Origin.reader().asConnection("reader"));
            TestDatabase.givenMariaDb().ifPresent(login -> {
                String url = login.url();
                String east = url + (url.contains("?") ? "&" : "?") + "sessionVariables=time_zone='+05:00'";
                settings.putAll(login.asConnection(Origin.MARIADB.id()));
                settings.putAll(login.at(url.replace(":mariadb:", ":mysql:")).asConnection("mysql"));
                settings.putAll(login.at(east).asConnection("mariadb-east"));
            });
            return settings;
        }
    }
}
