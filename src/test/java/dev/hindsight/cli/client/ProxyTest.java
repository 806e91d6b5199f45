package dev.hindsight.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which proxy is chosen. Nothing is sent. */
class ProxyTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://a.example      | HTTPS_PROXY=http://p:1;HTTP_PROXY=q:2     | p:1
            http://a.example       | HTTPS_PROXY=p:1;HTTP_PROXY=q/             | q:80
            http://a.example       | HTTPS_PROXY=p:1                           | none
            https://a.example      | HTTPS_PROXY=p:1;https_proxy=q:2           | q:2
            https://a.example      | HTTPS_PROXY=p:1;no_proxy=*                | none
            https://x.A.example    | HTTPS_PROXY=p:1;NO_PROXY=b, a.example     | none
            https://a.example      | HTTPS_PROXY=p:1;NO_PROXY=.a.example       | none
            https://xa.example     | HTTPS_PROXY=p:1;NO_PROXY=a.example        | p:1
            https://a.example      | HTTPS_PROXY=p:1;NO_PROXY=*.example:443    | none
            https://a.example:8443 | HTTPS_PROXY=p:1;NO_PROXY=a.example:443    | p:1
            http://192.0.2.7       | HTTP_PROXY=p:1;NO_PROXY=192.0.2.0/29      | none
            http://192.0.2.8       | HTTP_PROXY=p:1;NO_PROXY=192.0.2.0/29,2.8  | p:1
            http://[2001:db8::80]  | HTTP_PROXY=p:1;NO_PROXY=2001:db8::80      | none
            http://localhost:8080  | HTTP_PROXY=p:1                            | none
            http://127.0.0.1:8080  | HTTP_PROXY=socks5://p:1                   | none
            """)
    void theEnvironmentChooses(String service, String variables, String chosen) {
        Map<String, String> environment = Stream.of(variables.split(";"))
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(setting -> setting[0], setting -> setting[1]));

        assertThat(Proxy.of(URI.create(service), environment)
                        .map(proxy -> proxy.address().getHostString() + ":"
                                + proxy.address().getPort())
                        .orElse("none"))
                .isEqualTo(chosen);
    }

    @Test
    void aProxyThatCannotBeUsedIsNamedWithoutItsPassword() {
        assertThatThrownBy(
                        () -> Proxy.of(URI.create("https://a.example"), Map.of("HTTPS_PROXY", "socks5://u:secret@p")))
                .hasMessageContaining("HTTPS_PROXY")
                .hasMessageNotContaining("secret");
    }
}
