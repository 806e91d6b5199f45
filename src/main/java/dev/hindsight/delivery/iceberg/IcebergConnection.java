package dev.hindsight.delivery.iceberg;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Closing;
import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.TargetTimeouts;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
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

/** A catalog that the server's configuration names. It words the library's failures so that they show no secret. */
final class IcebergConnection implements Closing.Resource {

    private static final Pattern FOLDER = Pattern.compile("file:(?://)?(/[^?#]*)");
    private static final Pattern REST = Pattern.compile("https?://[^/@?#\\s]+(/[^?#\\s]*)?");

    /** These name a host or a file. The messages of other causes may quote an answer, with the credentials in it. */
    private static final List<Class<?>> TELLING_CAUSES = List.of(
            SocketException.class,
            UnknownHostException.class,
            InterruptedIOException.class,
            SSLException.class,
            FileSystemException.class);

    private final String id;
    private final ConnectionSettings settings;
    private final TargetTimeouts timeouts;
    private final String url;

    /** Kept between runs, since each new one would ask for a token. */
    private @Nullable RESTSessionCatalog session;

    IcebergConnection(String id, ConnectionSettings settings, TargetTimeouts timeouts) {
        this.id = id;
        this.settings = settings;
        this.timeouts = timeouts;
        url = settings.url().substring(ConnectionSettings.ICEBERG.length());
        if (!FOLDER.matcher(url).matches() && !REST.matcher(url).matches()) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "hindsight.connections." + id
                            + ".url must be iceberg:https://host/path, iceberg:http://host/path or iceberg:file:///folder. A login or any other setting goes in its properties.");
        }
    }

    synchronized Catalog catalog() {
        Matcher folder = FOLDER.matcher(url);
        if (folder.matches()) {
            return new FolderCatalog(Path.of(StringUtils.uriDecode(folder.group(1), StandardCharsets.UTF_8)));
        }
        if (session == null) {
            var opening = new RESTSessionCatalog(
                    config -> HTTPClient.builder(config)
                            .uri(config.get("uri"))
                            .withHeaders(RESTUtil.configHeaders(config))
                            .build(),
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
        } catch (RuntimeException failure) {
            if (failure instanceof org.apache.iceberg.exceptions.NotAuthorizedException
                    || failure instanceof org.apache.iceberg.exceptions.ForbiddenException) {
                // A token that could not be renewed in time is never renewed.
                close();
            }
            throw ErrorCode.UNAVAILABLE.problem("Connection " + id + " failed: " + reasonFor(failure)
                    + ". Check that its catalog and storage are up, and hindsight.connections." + id + ".");
        }
    }

    @Override
    public synchronized void close() {
        IOUtils.closeQuietly(session);
        session = null;
    }

    private String reasonFor(RuntimeException failure) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
        String said = failure instanceof UncheckedIOException
                ? root.toString()
                : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        boolean tellsMore = !said.contains(String.valueOf(root.getMessage()))
                && TELLING_CAUSES.stream().anyMatch(kind -> kind.isInstance(root));
        return StringUtils.trimTrailingCharacter(settings.firstLineOf(said), '.')
                + (tellsMore ? " (" + settings.firstLineOf(root.getMessage()) + ")" : "");
    }
}
