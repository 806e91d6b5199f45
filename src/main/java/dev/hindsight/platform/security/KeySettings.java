package dev.hindsight.platform.security;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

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

    @Override
    public String toString() {
        return "KeySettings[hidden]";
    }
}
