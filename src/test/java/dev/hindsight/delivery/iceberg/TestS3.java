package dev.hindsight.delivery.iceberg;

import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.AtExit;
import dev.hindsight.testing.OutsideProgram;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.aws.s3.S3FileIO;
import software.amazon.awssdk.core.exception.SdkClientException;

/** One S3 server for all tests in this JVM. It checks signatures, and keeps its objects in memory. */
final class TestS3 {

    static final String ACCESS_KEY = "lake-access-key";
    static final String SECRET_KEY = "lake/S3+secret-key";
    static final String REGION = "us-east-1";
    static final String BUCKET = "lake";
    static final String ENDPOINT = "http://127.0.0.1:" + freePort();

    /** Iceberg's properties for reaching it, without and with the keys. */
    static final Map<String, String> PLACE =
            Map.of("s3.endpoint", ENDPOINT, "s3.path-style-access", "true", "client.region", REGION);

    static final Map<String, String> KEYS = Map.of("s3.access-key-id", ACCESS_KEY, "s3.secret-access-key", SECRET_KEY);
    static final Map<String, String> PROPERTIES = with(PLACE, KEYS);

    static {
        try {
            start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private TestS3() {}

    static Map<String, String> with(Map<String, String> properties, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(properties);
        all.putAll(more);
        return all;
    }

    static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void start() throws IOException {
        Path settings = Files.writeString(
                Files.createTempFile("s3proxy", ".properties"), """
                s3proxy.endpoint=%s
                s3proxy.authorization=aws-v4
                s3proxy.identity=%s
                s3proxy.credential=%s
                s3proxy.ignore-unknown-headers=true
                jclouds.provider=transient
                """.formatted(ENDPOINT, ACCESS_KEY, SECRET_KEY));
        Process server = new OutsideProgram("s3")
                .java(List.of("-Xmx256m", "org.gaul.s3proxy.Main", "--properties", settings.toString()))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectErrorStream(true)
                .start();
        AtExit.run(() -> {
            server.destroyForcibly();
            Files.delete(settings);
        });
        try (var s3 = new S3FileIO()) {
            s3.initialize(new TableFiles(PROPERTIES).properties());
            await().pollInSameThread()
                    .ignoreException(SdkClientException.class)
                    .untilAsserted(() -> s3.client().createBucket(request -> request.bucket(BUCKET)));
        }
    }
}
