package dev.hindsight.platform.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestService;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Builds the keys without a server, so that no test listens beyond loopback. */
@ExtendWith(OutputCaptureExtension.class)
class GeneratedKeyTest {

    private static final Pattern LOGGED_KEY = Pattern.compile("only this once: (\\w+)");

    private final JdbcClient jdbc = TestService.shared().jdbc();

    @BeforeEach
    void forgetSecrets() {
        jdbc.sql("DELETE FROM hindsight.secret").update();
    }

    @Test
    void beyondLoopbackAKeyIsMadeLoggedOnceAndShared(CapturedOutput output) throws UnknownHostException {
        ApiKeys first = keysOnEveryAddress();
        ApiKeys second = keysOnEveryAddress();

        List<String> logged = LOGGED_KEY
                .matcher(output.getAll())
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(logged).hasSize(1);
        String key = logged.get(0);
        assertThat(first.areRequired()).isTrue();
        assertThat(first.callerWith(key).map(Caller::role)).contains(Role.ADMIN);
        assertThat(second.callerWith(key)).isEqualTo(first.callerWith(key));
        assertThat(jdbc.sql("SELECT value FROM hindsight.secret")
                        .query(String.class)
                        .list())
                .doesNotContain(key);
        assertThat(keysOnEveryAddress("chosen").callerWith(key)).isEmpty();
    }

    @Test
    void aNameDependsOnMoreThanItsKey() throws UnknownHostException {
        Caller here = keysOnEveryAddress("weak").callerWith("weak").orElseThrow();
        forgetSecrets();

        assertThat(keysOnEveryAddress("weak").callerWith("weak").orElseThrow()).isNotEqualTo(here);
    }

    private ApiKeys keysOnEveryAddress(String... adminKeys) throws UnknownHostException {
        var server = new ServerProperties();
        server.setAddress(InetAddress.getByAddress(new byte[4]));
        return new ApiKeys(new KeySettings(List.of(adminKeys), List.of(), List.of()), server, jdbc);
    }
}
