package dev.hindsight.delivery.iceberg;

import dev.hindsight.testing.AtExit;
import dev.hindsight.testing.TestDimension;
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
