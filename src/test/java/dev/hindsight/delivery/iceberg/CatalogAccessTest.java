package dev.hindsight.delivery.iceberg;

import static dev.hindsight.delivery.iceberg.TestCatalog.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.hindsight.delivery.iceberg.CatalogServer.Answer;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.TargetTimeouts;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import tools.jackson.databind.JsonNode;

/** Logging in to a catalog and its storage, and what is said when that fails. */
@Slow
@ExtendWith(OutputCaptureExtension.class)
class CatalogAccessTest {

    private static final String[] SECRETS = {
        CatalogServer.TOKEN,
        "issued-token",
        "new-secret",
        CatalogServer.CLIENT_SECRET,
        URLEncoder.encode(CatalogServer.CLIENT_SECRET, StandardCharsets.UTF_8),
        TestS3.SECRET_KEY
    };

    @AfterEach
    void behave(CapturedOutput log) {
        SERVER.behave();
        assertThat(log.getAll()).doesNotContain(SECRETS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"client", "login"})
    void aClientGetsATokenAndAnotherWhenThatHasRunOut(String connection) {
        LakeTarget target = TestCatalog.cities(connection).declare();
        target.assertFollows();

        SERVER.expireIssuedTokens();
        assertRefused(target, ErrorCode.UNAVAILABLE, "Not authorized: The token *** is not valid");

        SERVER.meddle((request, catalog) ->
                Answer.json(401, Map.of("error", "invalid_client", "error_description", request.body())));
        assertRefused(target, ErrorCode.UNAVAILABLE, "Not authorized: invalid_client");

        SERVER.behave();
        target.assertFollows();
    }

    @Test
    void requestsAreSignedForAws() {
        List<String> logins = new CopyOnWriteArrayList<>();
        SERVER.meddle((request, catalog) -> {
            logins.add(request.headers().getFirst("Authorization"));
            return catalog.get();
        });

        TestCatalog.cities("signed").declare().assertFollows();

        assertThat(logins).isNotEmpty().allMatch(login -> login.startsWith("AWS4-HMAC-SHA256 Credential=signer/"));
    }

    @Test
    void theCatalogMaySignEachRequestToS3() {
        SERVER.meddle((request, catalog) -> request.path().endsWith("/sign")
                ? signed(Api.json(request.body()))
                : catalog.get()
                        .withField("config", TestS3.with(TestS3.PLACE, Map.of("s3.remote-signing-enabled", "true"))));

        TestCatalog.cities("keyless").declare().assertFollows();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keysThatTheCatalogHandsOutAreUsedAndNeverShown(boolean inConfig) {
        LakeTarget target = TestCatalog.cities("keyless").declare();
        SERVER.meddle((request, catalog) -> {
            Answer answer = catalog.get();
            if (!"vended-credentials".equals(request.headers().getFirst("X-Iceberg-Access-Delegation"))) {
                return Answer.error(400, "Keys were not asked for");
            }
            return inConfig
                    ? answer.withField("config", TestS3.PROPERTIES)
                    : answer.withField("config", TestS3.PLACE)
                            .withField(
                                    "storage-credentials",
                                    List.of(Map.of("prefix", "s3://" + TestS3.BUCKET, "config", TestS3.KEYS)));
        });
        target.assertFollows();

        SERVER.meddle((request, catalog) ->
                Answer.error(403, "No more use of " + TestS3.SECRET_KEY + " by " + CatalogServer.TOKEN));
        assertRefused(target, ErrorCode.UNAVAILABLE, "Forbidden: No more use of *** by ***");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            200 | {"config": {"s3.secret-access-key": new-secret}}         | JsonParseException
            200 | {"config": {"s3.secret-access-key": "new-secret"         | JsonEOFException
            200 | {"config": {"s3.secret-access-key": "new-secret"}}       | Cannot parse
            200 | ["new-secret"]                                           | Cannot parse
            400 | {"config": {"s3.secret-access-key": "new-secret"}}       | Malformed request
            404 | <html>No such page</html>                                | No such page
            """)
    void anAnswerThatCannotBeReadIsNotQuoted(int status, String body, String cause) {
        LakeTarget target = TestCatalog.cities("lake").declare();
        SERVER.meddle(
                (request, catalog) -> request.path().contains("/tables") ? new Answer(status, body) : catalog.get());

        assertRefused(target, ErrorCode.UNAVAILABLE, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3.secret-access-key             | new-secret | UNAVAILABLE        | Status Code: 403
            s3.access-grants.enabled         | true       | INVALID_DEFINITION | library Hindsight does not have
            """)
    void storageThatCannotBeUsedIsNamed(String property, String value, ErrorCode code, String cause) {
        SERVER.handOut(Map.of(property, value));

        assertRefused(TestCatalog.cities("lake").declare(), code, cause);
    }

    @Test
    void aMissingRegionIsNamed() {
        assumeThat(System.getenv()).doesNotContainKey("AWS_REGION");
        assumeThat(Path.of(System.getProperty("user.home"), ".aws")).doesNotExist();
        SERVER.handOut(TestS3.with(TestS3.KEYS, Map.of("s3.endpoint", TestS3.ENDPOINT)));

        assertRefused(TestCatalog.cities("keyless").declare(), ErrorCode.UNAVAILABLE, "client.region");
    }

    @ParameterizedTest
    @CsvSource({"s3://missing/, UNAVAILABLE, bucket does not exist", "gs://lake/, INVALID_DEFINITION, gs://lake/"})
    void aLocationThatCannotBeWrittenIsNamed(String place, ErrorCode code, String cause) {
        SERVER.meddle((request, catalog) -> {
            Answer answer = catalog.get();
            return new Answer(answer.status(), answer.body().replace("s3://lake/", place));
        });

        assertRefused(TestCatalog.cities("lake").declare(), code, cause);
    }

    @Test
    void aBadUrlAndASourceOnACatalogAreRefused() {
        LakeTarget target = TestCatalog.cities("url");

        JsonNode problem =
                target.put("").refused(ErrorCode.INVALID_DEFINITION, "hindsight.connections.url.url must be");
        assertThat(problem.toString()).doesNotContain(SECRETS);
        target.dimension()
                .api()
                .put("/source", Map.of("connection", "lake", "table", "mart.cities"))
                .refused(ErrorCode.INVALID_DEFINITION, "only a target can use");
    }

    @Test
    void environmentVariablesGiveTheLibraryItsProperties() {
        Map<String, Object> variables =
                new HashMap<>(Map.of("HINDSIGHT_CONNECTIONS_LAKE_URL", "iceberg:" + SERVER.url()));
        Map<String, String> expected = Map.of(
                "S3_ACCESS_KEY_ID", "s3.access-key-id",
                "S3_SECRET_ACCESS_KEY", "s3.secret-access-key",
                "S3_PATH_STYLE_ACCESS", "s3.path-style-access",
                "CLIENT_REGION", "client.region",
                "OAUTH2_SERVER_URI", "oauth2-server-uri",
                "HEADER_X_TENANT", "header.x-tenant",
                "REST_SIGNING_NAME", "rest.signing-name",
                "REST_CLIENT_MAX_RETRIES", "rest.client.max-retries",
                "WAREHOUSE", "warehouse");
        expected.keySet().forEach(name -> variables.put("HINDSIGHT_CONNECTIONS_LAKE_PROPERTIES_" + name, name));
        ConnectionSettings lake = new Binder(ConfigurationPropertySources.from(
                        new SystemEnvironmentPropertySource("systemEnvironment", variables)))
                .bind("hindsight", Connections.class)
                .get()
                .connections()
                .get("lake");

        Map<String, String> properties =
                CatalogSettings.of(SERVER.url(), lake, TestCatalog.Shared.SERVICE.bean(TargetTimeouts.class));

        expected.forEach((variable, property) -> assertThat(properties).containsEntry(property, variable));
    }

    private static Answer signed(JsonNode asked) {
        SdkHttpRequest.Builder request = SdkHttpRequest.builder()
                .uri(asked.get("uri").asString())
                .method(SdkHttpMethod.fromValue(asked.get("method").asString()));
        asked.get("headers")
                .forEachEntry(
                        (name, values) -> request.putHeader(name, values.get(0).asString()));
        SdkHttpRequest signed = AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(AwsCredentialsIdentity.create(TestS3.ACCESS_KEY, TestS3.SECRET_KEY))
                        .request(request.build())
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, TestS3.REGION)
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false))
                .request();
        return Answer.json(200, Map.of("uri", signed.getUri().toString(), "headers", signed.headers()));
    }

    private static void assertRefused(LakeTarget target, ErrorCode code, String cause) {
        assertThat(target.run().refused(code, cause).toString()).doesNotContain(SECRETS);
        assertThat(target.report().get("detail").asString()).contains(cause).doesNotContain(SECRETS);
    }
}
