package dev.hindsight.remote;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.data.domain.Limit;

/** The databases and Iceberg catalogs that sources may read and targets may write. Only the server's configuration names them, never a caller. */
@ConfigurationProperties("hindsight")
public record Connections(@DefaultValue Map<String, ConnectionSettings> connections) {

    public List<String> idsAfter(String id, Limit limit) {
        return ids().filter(other -> other.compareTo(id) > 0).limit(limit.max()).toList();
    }

    private Stream<String> ids() {
        return connections.keySet().stream().sorted();
    }

    /** Refuses a connection that is missing or is no database, with the given code. */
    public RemoteDatabase require(String id, ErrorCode fault) {
        ConnectionSettings settings = settingsOf(id, fault);
        if (settings.isIceberg()) {
            throw fault.problem("Connection " + id + " is an Iceberg catalog, which only a target can use.");
        }
        DatabaseKind kind = DatabaseKind.of(settings.url())
                .orElseThrow(
                        () -> fault.problem(
                                "hindsight.connections." + id
                                        + ".url must start with jdbc:postgresql:, jdbc:mariadb:, jdbc:mysql: or jdbc:sqlserver:, or for a target iceberg:."));
        return new RemoteDatabase(id, kind, settings);
    }

    private ConnectionSettings settingsOf(String id, ErrorCode fault) {
        ConnectionSettings settings = connections.get(id);
        if (settings == null) {
            throw fault.problem("There is no connection %s. The server's configuration has %s. Declare it there, as"
                            .formatted(
                                    Excerpt.quoted(id),
                                    connections.isEmpty() ? "none" : String.join(", ", ids().toList()))
                    + " hindsight.connections.<id>.url, .username and .password.");
        }
        return settings;
    }

    public ConnectionSettings requireWritable(String id) {
        ConnectionSettings settings = settingsOf(id, ErrorCode.INVALID_DEFINITION);
        if (!settings.writable()) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "Connection %s is not writable. To let targets write to it, start the service with HINDSIGHT_CONNECTIONS_%s_WRITABLE=true."
                            .formatted(id, id.toUpperCase(Locale.ROOT).replace("-", "")));
        }
        return settings;
    }
}
