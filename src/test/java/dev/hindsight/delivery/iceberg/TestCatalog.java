package dev.hindsight.delivery.iceberg;

import dev.hindsight.testing.AtExit;
import dev.hindsight.testing.MovableClock;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.springframework.test.util.ReflectionTestUtils;

/** One REST catalog for all tests in this JVM, with its files on {@link TestS3}. Services know it as the connection {@code lake}. */
final class TestCatalog {

    /** The catalog's own way to its tables. */
    static final Metastore METASTORE = new Metastore();

    static final CatalogServer SERVER = new CatalogServer(METASTORE);

    static {
        AtExit.run(SERVER);
    }

    private TestCatalog() {}

    /** A service's settings for {@code lake}, with a token and S3's keys. It runs targets only when asked. */
    static Map<String, String> settings() {
        return TestS3.with(
                connection("lake", TestS3.with(TestS3.PROPERTIES, Map.of("token", CatalogServer.TOKEN))),
                Map.of("hindsight.targets.poll-interval", "1h"));
    }

    /** The settings of a connection to this catalog. */
    static Map<String, String> connection(String id, Map<String, String> properties) {
        String prefix = "hindsight.connections." + id;
        Map<String, String> settings =
                new HashMap<>(Map.of(prefix + ".url", "iceberg:" + SERVER.url(), prefix + ".writable", "true"));
        properties.forEach((name, value) -> settings.put(prefix + ".properties." + name, value));
        return settings;
    }

    static LakeTarget target(TestDimension dimension, String relation) {
        return new LakeTarget(dimension, "lake", METASTORE, relation);
    }

    /** The history of a new dimension of the shared service, with two members. */
    static LakeTarget cities(String connection) {
        TestDimension cities = TestDimension.declare(Shared.SERVICE, "id:integer, city", "");
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Hidden");
        return new LakeTarget(cities, connection, METASTORE, "history");
    }

    /** One service for the tests of this catalog, with a connection for each way of reaching it. */
    static final class Shared {

        static final MovableClock CLOCK = new MovableClock();
        static final TestService SERVICE = TestService.start(TestDatabase.fresh(), allSettings(), CLOCK);

        private Shared() {}

        private static Map<String, String> allSettings() {
            Map<String, String> token = Map.of("token", CatalogServer.TOKEN);
            Map<String, String> lake = TestS3.with(TestS3.PROPERTIES, token);
            Map<String, String> all = new HashMap<>(settings());
            Map.of(
                            "client",
                            TestS3.with(
                                    TestS3.PROPERTIES,
                                    Map.of("credential", CatalogServer.CLIENT_ID + ":" + CatalogServer.CLIENT_SECRET)),
                            "login",
                            TestS3.PROPERTIES,
                            "keyless",
                            token,
                            "signed",
                            TestS3.with(
                                    lake,
                                    Map.of(
                                            "rest.auth.type",
                                            "sigv4",
                                            "rest.signing.region",
                                            TestS3.REGION,
                                            "rest.access.key.id",
                                            "signer",
                                            "rest.secret.access.key",
                                            "signer-secret")),
                            "url",
                            token)
                    .forEach((id, properties) -> all.putAll(connection(id, properties)));
            all.put("hindsight.connections.login.username", CatalogServer.CLIENT_ID);
            all.put("hindsight.connections.login.password", CatalogServer.CLIENT_SECRET);
            all.put(
                    "hindsight.connections.url.url",
                    "iceberg:https://me:" + CatalogServer.CLIENT_SECRET + "@127.0.0.1/x?y");
            return all;
        }
    }

    /** It keeps only its list of tables in memory. Their metadata is in files. */
    static final class Metastore extends InMemoryCatalog {

        private final Map<TableIdentifier, String> locations = new ConcurrentHashMap<>();

        private Metastore() {
            initialize("lake", Map.of("warehouse", "s3://" + TestS3.BUCKET));
            ReflectionTestUtils.setField(this, "io", new TableFiles(TestS3.PROPERTIES));
        }

        /** Says where the table will be, once it is made. */
        void locate(TableIdentifier table, String location) {
            locations.put(table, location);
        }

        @Override
        protected String defaultWarehouseLocation(TableIdentifier table) {
            return locations.getOrDefault(table, super.defaultWarehouseLocation(table));
        }
    }
}
