package dev.hindsight.delivery.jdbc;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.Connections;
import org.springframework.stereotype.Component;

/** Opens sessions on the connections that targets may write to. */
@Component
public class TargetConnections {

    private final Connections connections;
    private final WritePermits permits;
    private final TargetSettings settings;

    TargetConnections(Connections connections, WritePermits permits, TargetSettings settings) {
        this.connections = connections;
        this.permits = permits;
        this.settings = settings;
    }

    public ConnectionSettings requireWritable(String id) {
        ConnectionSettings login = connections.require(id, ErrorCode.INVALID_DEFINITION);
        permits.require(id);
        return login;
    }

    /** The permit is asked for each time, since it may have been withdrawn after a target was declared. */
    public TargetSession open(String id) {
        return new TargetSession(id, requireWritable(id), settings);
    }
}
