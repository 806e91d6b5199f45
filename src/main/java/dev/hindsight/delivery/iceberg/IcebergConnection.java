package dev.hindsight.delivery.iceberg;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Closing;
import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.TargetTimeouts;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;
import org.springframework.util.StringUtils;

/**
 * A way to a catalog that the server's configuration names, for one run at a time. It words the library's failures so that they show no
 * secret.
 */
final class IcebergConnection implements Closing.Resource {

    private static final Pattern FOLDER = Pattern.compile("file:(?://)?(/[^?#]*)");
    private static final Pattern REST = Pattern.compile("https?://[^/@?#\\s]+(/[^?#\\s]*)?");

    /** These name a host or a file. The messages of other causes may quote an answer, with the credentials in it. */
    private static final List<Class<?>> TELLING_CAUSES = List.of(
            SocketException.class,
            UnknownHostException.class,
            InterruptedIOException.class,
            SSLException.class,
            FileNotFoundException.class,
            FileSystemException.class);

    /** Where the library quotes an answer that it could not read, with any credentials that were new in it. */
    private static final Pattern QUOTED_JSON = Pattern.compile("(?s)(?::? ?\\{|: \\[?\"|: \\[\\{).*");

    private final String id;
    private final ConnectionSettings settings;
    private final TargetTimeouts timeouts;
    private final String url;
    private final Queue<IcebergConnection> idle;
    private final CatalogSecrets secrets = new CatalogSecrets();

    /** Kept between runs, since each new one would ask for a token. */
    private @Nullable RESTSessionCatalog session;

    private boolean hasFailed;

    /** @param idle where it waits for the next run, once it is closed */
    IcebergConnection(String id, ConnectionSettings settings, TargetTimeouts timeouts, Queue<IcebergConnection> idle) {
        this.idle = idle;
        this.id = id;
        this.settings = settings;
        this.timeouts = timeouts;
        url = urlOf(id, settings);
    }

    /** Refuses a URL that is neither a folder's nor a REST catalog's. */
    static String urlOf(String id, ConnectionSettings settings) {
        String url = settings.url().substring(ConnectionSettings.ICEBERG.length());
        if (!FOLDER.matcher(url).matches() && !REST.matcher(url).matches()) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "hindsight.connections." + id
                            + ".url must be iceberg:https://host/path, iceberg:http://host/path or iceberg:file:///folder. A login or any other setting goes in its properties.");
        }
        return url;
    }

    Catalog catalog() {
        Matcher folder = FOLDER.matcher(url);
        if (folder.matches()) {
            return new FolderCatalog(Path.of(StringUtils.uriDecode(folder.group(1), StandardCharsets.UTF_8)));
        }
        if (session == null) {
            var opening = new RESTSessionCatalog(
                    config -> secrets.watch(
                            HTTPClient.builder(config)
                                    .uri(config.get("uri"))
                                    .withHeaders(RESTUtil.configHeaders(config))
                                    .build(),
                            config),
                    (context, config) -> new TableFiles(config));
            session = Closing.onFailure(() -> IOUtils.closeQuietly(opening), () -> {
                opening.initialize(id, CatalogSettings.of(url, settings, timeouts));
                return opening;
            });
        }
        return session.asCatalog(SessionCatalog.SessionContext.createEmpty());
    }

    /** Runs work that uses the catalog or its files. A failure is not kept as a cause, since a log would show its message as it is. */
    <T> T call(Supplier<T> work) {
        try {
            return work.get();
        } catch (Problem | DataAccessException | TransactionException ours) {
            throw ours;
        } catch (LinkageError missing) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "Connection " + id + " or its catalog asks for a feature whose library Hindsight does not have: "
                            + missing.getMessage() + ".");
        } catch (RuntimeException failure) {
            hasFailed = true;
            throw ErrorCode.UNAVAILABLE.problem("Connection " + id + " failed: " + reasonFor(failure)
                    + ". Check that its catalog and storage are up, and hindsight.connections." + id + ".");
        }
    }

    /** After a failure the next run logs in anew, since a token that could not be renewed in time is never renewed. */
    @Override
    public void close() {
        if (hasFailed) {
            disconnect();
        }
        idle.add(this);
    }

    void disconnect() {
        IOUtils.closeQuietly(session);
        session = null;
        hasFailed = false;
    }

    private String reasonFor(RuntimeException failure) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
        String said = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        if (said.startsWith("Unable to load region")) {
            return "S3 needs a region, in the property client.region";
        }
        String reason = StringUtils.trimTrailingCharacter(
                QUOTED_JSON.matcher(shown(said)).replaceFirst(""), '.');
        if (said.contains(String.valueOf(root.getMessage()))) {
            return reason;
        }
        // A full disk is a plain IOException.
        boolean isTelling =
                root.getClass() == IOException.class || TELLING_CAUSES.stream().anyMatch(kind -> kind.isInstance(root));
        return reason + " (" + root.getClass().getSimpleName()
                + (isTelling ? ": " + shown(String.valueOf(root.getMessage())) : "") + ")";
    }

    private String shown(String message) {
        return settings.firstLineOf(secrets.hideIn(message));
    }
}
