package dev.hindsight.delivery.jdbc;

import dev.hindsight.model.problem.ErrorCode;
import java.util.Locale;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** Which connections targets may write to. Only the server's configuration says so, never a caller. */
@ConfigurationProperties("hindsight")
record WritePermits(@DefaultValue Map<String, Permit> connections) {

    record Permit(@DefaultValue("false") boolean writable) {}

    void require(String id) {
        Permit permit = connections.get(id);
        if (permit == null || !permit.writable()) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "Connection " + id + " is not writable. To let targets write to it,"
                            + " start the service with HINDSIGHT_CONNECTIONS_"
                            + id.toUpperCase(Locale.ROOT).replace("-", "")
                            + "_WRITABLE=true.");
        }
    }
}
