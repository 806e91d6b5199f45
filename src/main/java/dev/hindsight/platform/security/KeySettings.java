package dev.hindsight.platform.security;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;

/** The API keys that the operator has set for each role. */
@ConfigurationProperties("hindsight.keys")
record KeySettings(
        @DefaultValue List<String> admin,
        @DefaultValue List<String> loader,
        @DefaultValue List<String> reader) {

    List<String> of(Role role) {
        List<String> keys = switch (role) {
            case ADMIN -> admin;
            case LOADER -> loader;
            case READER -> reader;
        };
        return keys.stream().map(String::strip).filter(key -> !key.isEmpty()).toList();
    }

    /** Whether callers need a key. Only a service on loopback that was given no keys needs none. */
    boolean areRequiredOn(ServerProperties server) {
        InetAddress address = server.getAddress();
        return address == null
                || !address.isLoopbackAddress()
                || Stream.of(Role.values()).anyMatch(role -> !of(role).isEmpty());
    }

    @Override
    public String toString() {
        return "KeySettings[hidden]";
    }
}
