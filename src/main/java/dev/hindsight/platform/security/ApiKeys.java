package dev.hindsight.platform.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.model.Spelling;
import dev.hindsight.platform.Secrets;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The keys that this instance accepts: those that are set, else none on loopback, else one that it makes. */
@Component
@DependsOnDatabaseInitialization
final class ApiKeys {

    private static final Logger log = LoggerFactory.getLogger(ApiKeys.class);

    private record Key(String digest, Caller caller) {}

    private final JdbcClient jdbc;
    /** The keys are listed from the weakest role to the strongest. */
    private final List<Key> keys = new ArrayList<>();

    ApiKeys(KeySettings settings, ServerProperties server, JdbcClient jdbc) {
        this.jdbc = jdbc;
        for (Role role : Role.values()) {
            settings.of(role).forEach(key -> accept(role, digest(key)));
        }
        if (keys.isEmpty() && settings.areRequiredOn(server)) {
            accept(Role.ADMIN, generatedKeyDigest());
        }
        if (keys.isEmpty()) {
            log.info("No API keys are set, so anyone on this machine may use the service");
        } else {
            log.info(
                    "API keys are required: {}",
                    keys.stream().map(key -> key.caller.name()).toList());
        }
    }

    boolean areRequired() {
        return !keys.isEmpty();
    }

    /** Compares digests, and all of them, so that the time taken tells nothing about any key. */
    Optional<Caller> callerWith(String presented) {
        byte[] digest = digest(presented).getBytes(UTF_8);
        return keys.stream()
                .filter(key -> MessageDigest.isEqual(key.digest.getBytes(UTF_8), digest))
                .map(Key::caller)
                .reduce((weaker, stronger) -> stronger);
    }

    /** Readers see callers' names. Without the salt, a name cannot be used to test guesses at a key. */
    private void accept(Role role, String digest) {
        String salt = storeOnce("caller-name-salt", Secrets.generate());
        String name = Spelling.of(role) + ":" + digest(salt + digest).substring(0, 6);
        keys.add(new Key(digest, new Caller(role, name)));
    }

    private String generatedKeyDigest() {
        String key = Secrets.generate();
        String kept = storeOnce("admin-key-digest", digest(key));
        if (kept.equals(digest(key))) {
            log.warn(
                    "No API keys are set and the service is not on loopback, so it made an admin key. It is shown only this once: {}",
                    key);
        }
        return kept;
    }

    /** The value that all instances on this database share: the candidate, unless one was stored before. */
    private String storeOnce(String name, String candidate) {
        jdbc.sql("INSERT INTO hindsight.secret (name, value) VALUES (?, ?) ON CONFLICT DO NOTHING")
                .params(name, candidate)
                .update();
        return jdbc.sql("SELECT value FROM hindsight.secret WHERE name = ?")
                .param(name)
                .query(String.class)
                .single();
    }

    private static String digest(String text) {
        return DigestUtils.sha256Hex(text);
    }
}
