package dev.hindsight.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionSettingsTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/x?password=p%40ss;word&ssl=true",
                "jdbc:mariadb://db/x?user=me&keyStorePassword=p@ss;word",
                "jdbc:sqlserver://db;Password={p@ss;word};user=me"
            })
    void aPasswordInTheUrlIsHiddenWhereverItIsQuoted(String url) {
        var login = new ConnectionSettings(url, "me", "other", false, Map.of());

        assertThat(login.redact("Bad " + url + ": p@ss;word, other")).isEqualTo("Bad ***: ***, ***");
        assertThat(login.toString()).doesNotContain("word", "other");
    }
}
